import type { Command } from 'commander'

/** What a group does when no command is named. It takes no argument, so a stray word is a mistyped command. */
export function addDefaultCommand(group: Command, name: string): Command {
  return group
    .command(name, { isDefault: true })
    .allowExcessArguments()
    .hook('preAction', ({ args: [word] }) => {
      if (word === undefined) return
      const known = group.commands.map((command) => command.name()).join(', ')
      group.error(`error: "${group.name()}" has no command "${word}". Choose from: ${known}.`)
    })
}
