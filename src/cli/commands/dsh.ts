import type { Command } from 'commander'

export function addDshCommands(_program: Command): void {}
