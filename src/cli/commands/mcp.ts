import { statSync } from 'node:fs'
import path from 'node:path'
import { InvalidArgumentError, type Command } from 'commander'

export function addMcpCommands(program: Command): void {
  program
    .command('mcp')
    .description('offer the image tools and web search to other agents, as an MCP server on stdio')
    .option(
      '--allow-dir <dir>',
      "a folder that it may read besides the client's roots and the working folder (repeatable)",
      addFolder,
    )
    .action(async ({ allowDir = [] }: { allowDir?: string[] }) => {
      const { serveMcp } = await import('../../mcp/server.ts')
      await serveMcp(allowDir)
    })
}

function addFolder(folder: string, earlier: string[] = []): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new InvalidArgumentError('There is no such folder.')
  return [...earlier, path.resolve(folder)]
}
