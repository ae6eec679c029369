import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { CallToolRequestSchema, ErrorCode, ListToolsRequestSchema, McpError } from '@modelcontextprotocol/sdk/types.js'
import { Client } from '../client/client.ts'
import { withService } from '../client/launch.ts'
import { MAX_JSON_BYTES } from '../shared/limits.ts'
import { APP_VERSION } from '../shared/protocol.ts'
import { toolNames, tools } from '../shared/tools/catalog.ts'
import { runTool } from '../shared/tools/run.ts'
import { readAllowedFile } from './allowed-files.ts'

const offered = toolNames.filter((name) => name !== 'vision_describe')

/** Serves the tools on stdio until the client leaves. */
export async function serveMcp(allowedFolders: string[]): Promise<void> {
  // The low-level server, because the tools are already defined as JSON Schema.
  const server = new Server({ name: 'dsh-companion', version: APP_VERSION }, { capabilities: { tools: {} } })
  const client = new Client('mcp')

  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: offered.map((name) => ({
      name,
      description: tools[name].description,
      inputSchema: tools[name].parameters,
      annotations: { readOnlyHint: true },
    })),
  }))

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    const tool = offered.find((name) => name === params.name)
    if (!tool) throw new McpError(ErrorCode.InvalidParams, `There is no tool ${params.name}.`)
    const { ok, text } = await runTool(tool, params.arguments, {
      async resolveImage(reference, kind) {
        if (kind === 'id') return reference
        const { name, data } = await readAllowedFile(reference, [...(await workFolders(server)), ...allowedFolders])
        return (await withService(client, () => client.putImage(data, name, signal))).id
      },
      call: (name, resolved) =>
        withService(client, () => client.call('tools.call', { name, arguments: resolved }, { signal })),
    })
    return { isError: !ok, content: [{ type: 'text', text }] }
  })

  // Closing also cancels the calls that are under way.
  process.stdin.once('end', () => void server.close())
  await server.connect(new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MAX_JSON_BYTES }))
}

/** The client's roots, then the working folder. Relative paths start from the first. */
async function workFolders(server: Server): Promise<string[]> {
  const { roots } = server.getClientCapabilities()?.roots ? await server.listRoots() : { roots: [] }
  const cwd = process.cwd()
  // Desktop clients start servers in "/", which is nobody's choice of a folder to share.
  return [...roots.map(({ uri }) => path.resolve(fileURLToPath(uri))), ...(path.dirname(cwd) === cwd ? [] : [cwd])]
}
