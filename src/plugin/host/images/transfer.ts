// Moves images between dsh's attachment store and the service.
import { createHash } from 'node:crypto'
import type { Client } from '../../../client/client.ts'
import type { StoredImage } from '../../../shared/api/images.ts'
import { hasCode } from '../../../shared/errors.ts'
import { SHORT_ID_LENGTH } from '../../../shared/limits.ts'
import type { ImageLimits, ImageRef, Services } from '../dsh.ts'

const FORMATS_OF_DSH = new Set(['png', 'jpeg', 'webp', 'gif'])

/** dsh and the service both name an image by its SHA-256. An id of another form gets a stable one of ours. */
export function imageId({ attachmentId }: ImageRef): string {
  return /^sha256:([0-9a-f]{64})$/.exec(attachmentId)?.[1] ?? createHash('sha256').update(attachmentId).digest('hex')
}

export function shortId(ref: ImageRef): string {
  return imageId(ref).slice(0, SHORT_ID_LENGTH)
}

export class Transfer {
  readonly #client: Client
  readonly #attachments: Services['attachments']

  constructor(client: Client, attachments: Services['attachments']) {
    this.#client = client
    this.#attachments = attachments
  }

  /** Gives the id under which the service now holds the image. */
  async toService(ref: ImageRef, signal?: AbortSignal): Promise<string> {
    const { data } = await this.#attachments.readImage(ref, signal)
    return (await this.#client.putImage(data, ref.name ?? 'Pasted image', signal)).id
  }

  /** Calls `call` with the images' ids, and sends their bytes only if the service lacks one. */
  async withIds<Result>(
    refs: ImageRef[],
    signal: AbortSignal | undefined,
    call: (idOf: (ref: ImageRef) => string) => Promise<Result>,
  ): Promise<Result> {
    try {
      return await call(imageId)
    } catch (error) {
      if (!hasCode(error, 'image_unknown')) throw error
    }
    const sent = new Map<string, string>()
    for (const ref of refs) {
      if (!sent.has(ref.attachmentId)) sent.set(ref.attachmentId, await this.toService(ref, signal))
    }
    return call((ref) => sent.get(ref.attachmentId)!)
  }

  /** The file itself where dsh takes it, or else a picture of it. */
  async toDsh(image: Pick<StoredImage, 'id' | 'name' | 'format'>, signal?: AbortSignal): Promise<ImageRef> {
    if (FORMATS_OF_DSH.has(image.format)) {
      const { data } = await this.#client.getImage(image.id, 'original', signal)
      const file = { data, mediaType: `image/${image.format}`, name: image.name }
      const ref = await this.#attachments.saveImage(file).catch(() => undefined)
      if (ref) return ref
    }
    return this.copyToDsh(image, this.#attachments.imageLimits, signal)
  }

  /** A PNG or JPEG of the image, reduced as far as `limits` demand. */
  async copyToDsh(
    { id, name }: { id: string; name?: string },
    limits: ImageLimits,
    signal?: AbortSignal,
  ): Promise<ImageRef> {
    const { maxImageDimension: maxSide, maxImagePixels: maxPixels, maxImageBytes: maxBytes } = limits
    const copy = await this.#client.call('plugin.fitImage', { image: id, maxSide, maxPixels, maxBytes }, { signal })
    return this.#attachments.saveImage({ data: Buffer.from(copy.data, 'base64'), mediaType: copy.mediaType, name })
  }
}
