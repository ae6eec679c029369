import type { Command } from 'commander'

export function addHyperCommands(_program: Command): void {}
