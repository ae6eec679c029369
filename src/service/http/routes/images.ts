import { bodyLimit } from 'hono/body-limit'
import { z } from 'zod'
import { imageIdSchema } from '../../../shared/api/images.ts'
import { imageTooLarge, MAX_IMAGE_BYTES } from '../../../shared/limits.ts'
import type { Service } from '../../compose.ts'
import { validate } from '../../core/validate.ts'
import type { Router } from '../router.ts'

const viewSchema = z.object({ id: imageIdSchema, view: z.enum(['original', 'preview', 'thumbnail']) })
const nameOf = (given: string | undefined): string => given?.slice(0, 300) || 'The image'

/** The two routes that carry bytes rather than JSON. */
export function registerImageRoutes(router: Router, { images }: Service): void {
  const limit = bodyLimit({
    maxSize: MAX_IMAGE_BYTES,
    onError: (c) => {
      throw imageTooLarge(nameOf(c.req.query('name')))
    },
  })
  router.app.post('/v1/images', limit, async (c) => {
    const file = { name: nameOf(c.req.query('name')), data: new Uint8Array(await c.req.arrayBuffer()) }
    return router.reply({ result: await router.run(c, ({ signal }) => images.put(file, { signal })) })
  })

  router.app.get('/v1/images/:id/:view', async (c) => {
    const { id, view } = validate(viewSchema, c.req.param())
    const { data, mediaType } = await router.run(c, async ({ signal }) =>
      // An original is never given a type that a browser would run, as it would an SVG.
      view === 'original'
        ? { data: (await images.open(id)).data, mediaType: 'application/octet-stream' }
        : images.view(id, view, signal),
    )
    // no-store: a deleted image must not live on in a browser's cache.
    const headers = { 'content-type': mediaType, 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' }
    return new Response(data as Uint8Array<ArrayBuffer>, { headers })
  })
}
