import type { z } from 'zod'
import type { StoredImage } from '../../shared/api/images.ts'
import type { Located, locateSchema } from '../../shared/api/pixels.ts'
import { CompanionError } from '../../shared/errors.ts'
import type { Call } from '../core/index.ts'
import type { ImageLimits } from '../images/types.ts'
import { everyProviderFailed } from '../vision/ledger.ts'
import { findText } from './find-text.ts'
import { groundingQuestion, isTrainedOnBoxes, readBoxes } from './grounding.ts'
import type { PixelParts } from './types.ts'

type Request = z.output<typeof locateSchema>

const MAX_MATCHES = 50
/** Within what every provider takes unscaled, so the size that the model saw is known whichever one answers. */
const GROUNDING_LIMITS: ImageLimits = { minSide: 64, maxSide: 1536, maxPixels: 1_100_000, maxBytes: 1_000_000 }

export async function locate(parts: PixelParts, request: Request, call: Call): Promise<Located> {
  const { kind, provider } = request
  const image = parts.images.info(request.image)
  const canAsk = kind !== 'text' && parts.chain.imageLimits({ provider }) !== undefined
  if (kind === 'object' && !canAsk) {
    throw new CompanionError(
      'no_provider',
      'Only text can be located without a provider. Add one with "dsh-companion provider add".',
    )
  }
  let located = kind === 'object' ? undefined : await locateText(parts, image, request, canAsk, call)
  if (!located || (canAsk && located.matches.length === 0)) located = await locateObject(parts, image, request, call)

  const { matches, notes } = located
  if (matches.length > MAX_MATCHES) notes.push(`The first ${MAX_MATCHES} of ${matches.length} matches are listed.`)
  if (image.frames > 1 && image.format !== 'ico') notes.push('Only the first frame or page was searched.')
  return { ...located, matches: matches.slice(0, MAX_MATCHES) }
}

async function locateText(
  { vision }: PixelParts,
  image: StoredImage,
  { target, kind }: Request,
  canAsk: boolean,
  call: Call,
): Promise<Located> {
  const { lines } = await vision.readText({ image: image.id }, call)
  // "cat" inside "location" must not keep a provider from looking for the animal.
  const matches = findText(lines, target, !canAsk)
  const notes = kind === 'auto' && matches.length === 0 ? ['Only text was searched: no provider is available.'] : []
  return { matches, by: { provider: 'ocr', kind: 'ocr', model: 'on-device' }, notes }
}

async function locateObject(
  { core, engine, images, vision }: PixelParts,
  image: StoredImage,
  { target, provider }: Request,
  call: Call,
): Promise<Located> {
  const { signal } = call
  const job = {
    file: await images.open(image.id),
    limits: GROUNDING_LIMITS,
    maxTiles: core.settings.current.vision.maxTiles,
  }
  const { pieces, rest } = await engine.run('overview', image.name, job, signal)
  const answers = await Promise.all(
    pieces.map(async (piece) => {
      const { id } = await images.put({ name: image.name, data: piece.data }, { signal, sources: [image.id] })
      const question = { images: [id], prompt: groundingQuestion(target), provider }
      const reading = await vision.describe(question, { ...call, emit: () => {} })
      // OCR that stands in for a provider holds no boxes, and numbers in the page's text must not pass for them.
      if (reading.source !== 'provider') throw everyProviderFailed(reading.attempts)
      return { reading, matches: readBoxes(reading.text, reading.by.model, piece, target) }
    }),
  )
  const matches = answers.flatMap((answer) => answer.matches)
  const { by } = (answers.find((answer) => answer.matches.length > 0) ?? answers[0]!).reading
  const notes = [
    ...answers.flatMap(({ reading }) => reading.notes),
    answers.some((answer) => answer.matches.length === 0 && !/\[\s*\]/.test(answer.reading.text)) &&
      `${by.model} did not answer with a box.`,
    matches.length > 0 && !isTrainedOnBoxes(by.model) && `Boxes from ${by.model} may be rough. Crop to check them.`,
    rest !== undefined && `The part from ${rest.x},${rest.y} on is past the cap on tiles and was not searched.`,
  ]
  return { matches, by, notes: [...new Set(notes.filter((note) => note !== false))] }
}
