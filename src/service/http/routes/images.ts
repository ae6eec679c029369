import { z } from 'zod'
import { imageIdSchema } from '../../../shared/api/images.ts'
import type { Service } from '../../compose.ts'
import { validate } from '../../core/validate.ts'
import { limitUpload, readUpload } from '../image-upload.ts'
import type { Router } from '../router.ts'

const viewSchema = z.object({ id: imageIdSchema, view: z.enum(['original', 'preview', 'thumbnail']) })

/** The two routes that carry bytes rather than JSON. */
export function registerImageRoutes(router: Router, { images }: Service): void {
  router.app.post('/v1/images', limitUpload, async (c) => {
    const file = await readUpload(c)
    return router.reply({ result: await router.run(c, ({ signal }) => images.put(file, { signal })) })
  })

  router.app.get('/v1/images/:id/:view', async (c) => {
    const { id, view } = validate(viewSchema, c.req.param())
    const { data, mediaType } = await router.run(c, async ({ signal }) =>
      // An original is never given a type that a browser would run, as it would an SVG.
      view === 'original'
        ? { data: await images.read(id), mediaType: 'application/octet-stream' }
        : images.view(id, view, signal),
    )
    // no-store: a deleted image must not live on in a browser's cache.
    const headers = { 'content-type': mediaType, 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' }
    return new Response(data as Uint8Array<ArrayBuffer>, { headers })
  })
}
