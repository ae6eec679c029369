import { setTimeout as sleep } from 'node:timers/promises'
import { CompanionError } from '../../../shared/errors.ts'
import type { ImageRef } from '../dsh.ts'
import type { Host } from '../host.ts'
import { Recent } from '../recent.ts'
import type { Place, RequestImages } from './request-images.ts'
import { standIns, type StandIn } from './stand-in.ts'
import type { Transfer } from './transfer.ts'

/** Beyond the providers' deadline: time to prepare the image, and for OCR to stand in. */
const GRACE_MS = 120_000
/** Of the deadline. A later turn may not be about the image at all, and its reading can serve the turn after. */
const RETRY_WAIT_SHARE = 1 / 6

/** Gets an image's reading. It never throws: an error would leave the image in the log, to fail every later turn. */
export class Reader {
  readonly #host: Host
  readonly #transfer: Transfer
  /** Keeps a text fixed within a turn, and across turns where the log cannot hold it. */
  readonly #given = new Recent<{ standIn: StandIn; turn: string }>(300)

  constructor(host: Host, transfer: Transfer) {
    this.#host = host
    this.#transfer = transfer
  }

  async read({ ref, logged }: Place, images: RequestImages): Promise<StandIn> {
    if (logged?.standing === 'read') return logged
    const { conversation, turn, request } = images
    const key = `${conversation}/${ref.attachmentId}`
    const given = this.#given.get(key)
    if (given && (given.standIn.standing === 'read' || given.turn === turn)) return given.standIn
    const earlier = logged ?? given?.standIn
    if (earlier && request.purpose) return earlier

    const asked = this.#ask(ref, images).catch((error: unknown) => standIns.failure(ref, error))
    const fresh = await (earlier?.standing === 'provisional'
      ? Promise.race([asked, sleep(this.#host.settings.deadlineMs * RETRY_WAIT_SHARE, earlier, { ref: false })])
      : asked)
    if (request.signal?.aborted && fresh.standing !== 'read') return earlier ?? standIns.cancelled(ref)
    const standIn = earlier?.standing === 'provisional' && fresh.standing !== 'read' ? earlier : fresh
    this.#given.set(key, { standIn, turn })
    return standIn
  }

  /** Runs a call to the service that ends with the turn, and also when the service hangs. */
  async patiently<Result>(images: RequestImages, call: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const late = AbortSignal.timeout(this.#host.settings.deadlineMs + GRACE_MS)
    const cancel = images.request.signal
    try {
      return await call(cancel ? AbortSignal.any([cancel, late]) : late)
    } catch (error) {
      throw late.aborted ? new CompanionError('timeout', 'The dsh-companion service runs but does not answer.') : error
    }
  }

  async #ask(ref: ImageRef, images: RequestImages): Promise<StandIn> {
    const { conversation, turn } = images
    const { client } = this.#host
    const [reading, upright] = await this.patiently(images, (signal) =>
      this.#transfer.withIds([ref], signal, (idOf) =>
        Promise.all([
          client.call('vision.readInConversation', { image: idOf(ref), conversation, turn }, { signal }),
          client.call('plugin.resolveImage', { reference: idOf(ref) }, { signal }),
        ]),
      ),
    )
    return standIns.reading(ref, reading, upright)
  }
}
