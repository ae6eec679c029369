import type { Box } from '../../shared/api/images.ts'
import { colorsSchema, compareSchema, cropSchema, locateSchema } from '../../shared/api/pixels.ts'
import type { ToolResult } from '../../shared/api/tools.ts'
import { describeSchema, visionMethods, type Reading, type Selection } from '../../shared/api/vision.ts'
import { searchMethods } from '../../shared/api/search.ts'
import { CompanionError } from '../../shared/errors.ts'
import { SHORT_ID_LENGTH } from '../../shared/limits.ts'
import { toEnvelope, withNotes } from '../../shared/reading.ts'
import type { ToolName } from '../../shared/tools/catalog.ts'
import { envelopeResult } from '../../shared/tools/run.ts'
import { untrustedBlock } from '../../shared/untrusted.ts'
import type { Service } from '../compose.ts'
import type { Call } from '../core/index.ts'
import { validate } from '../core/validate.ts'

/** The catalogue's parameters, checked for type, with images as ids. Each tool has only its own. */
interface Arguments extends Record<'image' | 'before' | 'after' | 'text' | 'target' | 'query', string> {
  images: string[]
  prompt?: string
  model?: string
  base_url?: string
  image_mode?: Selection['imageMode']
  region?: number[]
  point?: number[]
  zoom?: number
  boxes?: boolean
}

type ToolHandler = (service: Service, given: Arguments, call: Call<unknown>) => Promise<ToolResult>

const MAX_REGIONS_LISTED = 20

export const toolHandlers: Record<ToolName, ToolHandler> = {
  describe_image: async (service, given, call) =>
    envelopeResult(toEnvelope('image_reasoning', await describe(service, [given.image], given, call))),

  describe_images: async (service, given, call) =>
    envelopeResult(
      toEnvelope('image_reasoning_multi', await describe(service, given.images, given, call), given.images.length),
    ),

  async chat({ vision }, { text, model, base_url: baseUrl }, call) {
    const request = validate(visionMethods['vision.chat'].input, { text, model, baseUrl })
    return envelopeResult(toEnvelope('chat', await vision.chat(request, call)))
  },

  async vision_describe(service, given, call) {
    const reading = await describe(service, [given.image], given, call)
    return outsideText(`image ${short(given.image)}, read by ${reading.by.provider}`, withNotes(reading))
  },

  async image_read_text({ vision }, { image, region, boxes }, call) {
    const request = validate(visionMethods['vision.ocr'].input, { image, region: toBox(region) })
    const { text, lines, doubtful } = await vision.readText(request, call)
    const listed = lines.map(
      (line) => `${JSON.stringify(fromBox(line.box))} ${line.confidence.toFixed(2)} ${line.text}`,
    )
    const notes = doubtful.length > 0 ? [`These may be misread: ${JSON.stringify(doubtful)}.`] : []
    const body = boxes ? listed.join('\n') : text
    return outsideText(
      `image ${short(image)}, read by OCR`,
      withNotes({ text: body, notes: body ? notes : ['No text was found.'] }),
    )
  },

  async image_locate({ pixels }, { image, target }, call) {
    const { matches, by, notes } = await pixels.locate(validate(locateSchema, { image, target }), call)
    const found = matches.map(({ box, label }) => ({ region: fromBox(box), label }))
    return outsideText(`image ${short(image)}, searched by ${by.provider}`, JSON.stringify({ matches: found, notes }))
  },

  async image_crop({ pixels }, { image: source, region: asked, zoom }, call) {
    const { image, region, path } = await pixels.crop(
      validate(cropSchema, { image: source, region: toBox(asked), zoom }),
      call,
    )
    const made = { image: short(image.id), width: image.width, height: image.height, region: fromBox(region), path }
    return { ok: true, text: JSON.stringify(made), image: image.id }
  },

  async image_compare({ pixels }, { before, after }, call) {
    const { changedShare, changedPixels, regions, heatMap, notes } = await pixels.compare(
      validate(compareSchema, { before, after }),
      call,
    )
    const comparison = {
      changed_share: Number(changedShare.toPrecision(4)),
      changed_pixels: changedPixels,
      region_count: regions.length,
      regions: regions.slice(0, MAX_REGIONS_LISTED).map(fromBox),
      heat_map: heatMap && { image: short(heatMap.image.id), path: heatMap.path },
      notes,
    }
    return { ok: true, text: JSON.stringify(comparison), image: heatMap?.image.id }
  },

  async image_colors({ pixels }, { image, region, point }, call) {
    const points = point ? [numbersAs(['x', 'y'], 'point', point)] : []
    const colors = await pixels.colors(validate(colorsSchema, { image, region: toBox(region), points }), call)
    const dominant = colors.dominant.map(({ hex, share }) => ({ hex, share: Number(share.toPrecision(3)) }))
    return { ok: true, text: JSON.stringify({ point: colors.points[0], dominant }) }
  },

  async web_search({ search }, { query }, call) {
    const { sources, by } = await search.query(validate(searchMethods['search.query'].input, { query }), call)
    return outsideText(`web search by ${by.provider}`, JSON.stringify({ sources }))
  },
}

function describe({ vision }: Service, images: string[], given: Arguments, call: Call<unknown>): Promise<Reading> {
  const { prompt, model, base_url: baseUrl, image_mode: imageMode } = given
  return vision.describe(validate(describeSchema, { images, prompt, model, baseUrl, imageMode }), call)
}

function outsideText(label: string, text: string): ToolResult {
  return { ok: true, text: untrustedBlock(label, text) }
}

function short(id: string): string {
  return id.slice(0, SHORT_ID_LENGTH)
}

function numbersAs(names: string[], parameter: string, numbers: number[]): object {
  if (numbers.length !== names.length)
    throw new CompanionError('invalid_request', `${parameter} must be [${names.join(', ')}].`)
  return Object.fromEntries(names.map((name, index) => [name, numbers[index]]))
}

function toBox(region: number[] | undefined): object | undefined {
  return region && numbersAs(['x', 'y', 'width', 'height'], 'region', region)
}

function fromBox({ x, y, width, height }: Box): number[] {
  return [x, y, width, height]
}
