import type { ContentPart, SidecarRequest } from '../../shared/api/hyper-protocol.ts'
import type { Submission } from '../../shared/api/hyper.ts'
import { untrustedBlock } from '../../shared/untrusted.ts'
import type { Service } from '../compose.ts'
import type { Call } from '../core/index.ts'
import type { ImageLimits } from '../images/types.ts'

/** hyper's model is not known here, so these suit all the large vendors. */
const LIMITS: ImageLimits = { minSide: 32, maxSide: 7900, maxPixels: 4096 * 2048, maxBytes: 3_500_000 }

/** The request for a message, with its images as pixels or, for a text-only model, as our readings. */
export async function toRequest(service: Service, submission: Submission, call: Call): Promise<SidecarRequest> {
  const { method, text, images, conversation } = submission
  if (method === 'slash') return { method, params: { text } }
  if (service.core.settings.current.hyper.textOnly) {
    const turn = crypto.randomUUID()
    const readings = images.map(async (image) => {
      const reading = await service.vision.readInConversation({ image, conversation, turn }, call)
      return untrustedBlock(`reading of the attached image ${service.images.info(image).name}`, reading.text)
    })
    return { method, params: { prompt: [text, ...(await Promise.all(readings))].filter(Boolean).join('\n\n') } }
  }
  const parts = images.map(async (image): Promise<ContentPart> => {
    const { data, mediaType } = await service.engine.render(await service.images.open(image), LIMITS, call.signal)
    const base64 = Buffer.from(data).toString('base64')
    return { type: 'image', image_url: `data:${mediaType};base64,${base64}`, mime: mediaType }
  })
  return { method, params: { prompt: text, content_parts: await Promise.all(parts) } }
}
