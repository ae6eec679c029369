import { z } from 'zod'
import type { Envelope } from '../reading.ts'
import { toolNames, type ToolDefinition, type ToolName } from '../tools/catalog.ts'
import { method } from './method.ts'

export interface ToolResult {
  ok: boolean
  /** Ready for the model: outside text in it is already marked as data. */
  text: string
  /** What `text` spells out, for the tools that answer with one. */
  envelope?: Envelope
  /** The id of an image that the tool made, such as a crop. */
  image?: string
}

export const toolMethods = {
  'tools.list': method<Record<ToolName, ToolDefinition>>()(z.object({})),
  /** An image is an id, a URL or base64, never a path. Wrong arguments and failures come back as `ok: false`. */
  'tools.call': method<ToolResult>()(
    z.object({ name: z.enum(toolNames), arguments: z.record(z.string(), z.unknown()) }),
  ),
}
