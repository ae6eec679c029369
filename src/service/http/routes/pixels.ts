import type { Context } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import { z } from 'zod'
import { boxSchema } from '../../../shared/api/images.ts'
import { pixelMethods, type PreviewHeader } from '../../../shared/api/pixels.ts'
import { CompanionError } from '../../../shared/errors.ts'
import { imageTooLarge, MAX_IMAGE_BYTES } from '../../../shared/limits.ts'
import type { Service } from '../../compose.ts'
import { validate } from '../../core/validate.ts'
import type { ImageFile, ImageLimits } from '../../images/types.ts'
import type { Router } from '../router.ts'

const PREVIEW_LIMITS: ImageLimits = { minSide: 1, maxSide: 16_000, maxPixels: 9_000_000, maxBytes: 8_000_000 }
const boxesSchema = z.object({ boxes: z.array(boxSchema).max(100) })

const nameOf = (c: Context): string => c.req.query('name')?.slice(0, 300) || 'The image'
const fileOf = async (c: Context): Promise<ImageFile> => ({
  name: nameOf(c),
  data: new Uint8Array(await c.req.arrayBuffer()),
})

function parseBoxes(text = ''): unknown {
  try {
    return JSON.parse(text)
  } catch {
    throw new CompanionError('invalid_request', 'boxes: Expected a JSON array.')
  }
}

export function registerPixelRoutes(router: Router, { engine, pixels }: Service): void {
  router.add(pixelMethods, {
    'images.fetch': pixels.fetch,
    'pixels.locate': pixels.locate,
    'pixels.crop': pixels.crop,
    'pixels.compare': pixels.compare,
    'pixels.colors': pixels.colors,
  })

  // "Review before sending": neither route stores the file that it is given.
  const limit = bodyLimit({
    maxSize: MAX_IMAGE_BYTES,
    onError: (c) => {
      throw imageTooLarge(nameOf(c))
    },
  })
  router.app.post('/v1/images/preview', limit, async (c) => {
    const file = await fileOf(c)
    const [info, { data, mediaType }] = await router.run(c, async ({ signal }) => {
      return [await engine.inspect(file, signal), await engine.render(file, PREVIEW_LIMITS, signal)] as const
    })
    const shape: Record<PreviewHeader, string> = {
      'x-image-width': String(info.width),
      'x-image-height': String(info.height),
      'x-image-frames': String(info.frames),
    }
    const headers = { ...shape, 'content-type': mediaType, 'cache-control': 'no-store' }
    return new Response(data as Uint8Array<ArrayBuffer>, { headers })
  })

  router.app.post('/v1/images/black-out', limit, async (c) => {
    const { boxes } = validate(boxesSchema, { boxes: parseBoxes(c.req.query('boxes')) })
    const file = await fileOf(c)
    return router.reply({ result: await router.run(c, (call) => pixels.blackOut(file, boxes, call)) })
  })
}
