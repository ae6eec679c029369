import type { Command } from 'commander'

export function addPixelCommands(_program: Command): void {}
