// Each tool once, for dsh, MCP and the API. These words travel with every model request, so they are few.

export interface ToolDefinition {
  description: string
  /** JSON Schema. The service checks arguments against it. */
  parameters: { type: 'object'; properties: Record<string, object>; required: string[] }
  /** The parameters that name images. A host turns paths among them into ids before the call. */
  imageParameters: string[]
}

const text = (description: string): object => ({ type: 'string', description })
const image = text('Image id, file path, http(s) URL, data URL or base64')
const sameAsImage = text('As for describe_image')
const region = {
  type: 'array',
  items: { type: 'integer' },
  description: '[x, y, width, height] in pixels of the original',
}
const prompt = text('The question. Omit for a full description with all text')
const model = text('Model, or a comma-separated chain. Usually omitted')
const baseUrl = text('Address of a provider that the user set up. Usually omitted')
const imageMode = { type: 'string', enum: ['image_url', 'image_base64'] }

function tool(
  description: string,
  properties: Record<string, object>,
  required: string[],
  imageParameters: string[] = [],
): ToolDefinition {
  return { description, parameters: { type: 'object', properties, required }, imageParameters }
}

export const tools = {
  describe_image: tool(
    'Describe an image or answer a question about it with a vision model. For an image earlier in the conversation, give its id.',
    { image, prompt, model, base_url: baseUrl, image_mode: imageMode },
    ['image'],
    ['image'],
  ),
  describe_images: tool(
    'Like describe_image, for up to 20 images looked at together.',
    { images: { type: 'array', items: image }, prompt, model, base_url: baseUrl, image_mode: imageMode },
    ['images'],
    ['images'],
  ),
  chat: tool(
    'Send plain text to the vision provider, to check its key and endpoint.',
    { text: { type: 'string' }, model, base_url: baseUrl },
    ['text'],
  ),
  /** Offered in dsh's tool mode only. */
  vision_describe: tool(
    'Look at an image that the conversation only refers to. Call it before you answer about that image.',
    { image, prompt },
    ['image'],
    ['image'],
  ),
  image_read_text: tool(
    'Read the text of an image or a region with on-device OCR, keeping indentation.',
    { image: sameAsImage, region, boxes: { type: 'boolean', description: "Also give each line's box and confidence" } },
    ['image'],
    ['image'],
  ),
  image_locate: tool(
    'Find text or an object in an image. Gives boxes in pixels of the original.',
    { image: sameAsImage, target: text('The exact text, or a description of the object') },
    ['image', 'target'],
    ['image'],
  ),
  image_crop: tool(
    'Cut out and enlarge a region. Gives a new image id for the other image tools.',
    { image: sameAsImage, region, zoom: { type: 'number', description: 'Default 1' } },
    ['image', 'region'],
    ['image'],
  ),
  image_compare: tool(
    'Compare two images pixel by pixel: the share changed, the changed regions and a heat map.',
    { before: sameAsImage, after: sameAsImage },
    ['before', 'after'],
    ['before', 'after'],
  ),
  image_colors: tool(
    'Give the exact dominant colours of an image or a region, or the colour at a point.',
    { image: sameAsImage, region, point: { type: 'array', items: { type: 'integer' }, description: '[x, y]' } },
    ['image'],
    ['image'],
  ),
  /** Offered over MCP only: dsh has a `web_search` of its own, which we serve. */
  web_search: tool('Search the web. Gives titles, addresses and snippets.', { query: { type: 'string' } }, ['query']),
} satisfies Record<string, ToolDefinition>

export type ToolName = keyof typeof tools

export const toolNames = Object.keys(tools) as ToolName[]
