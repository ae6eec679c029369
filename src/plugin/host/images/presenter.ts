import { MAX_IMAGES_PER_CALL } from '../../../shared/limits.ts'
import { VISION_ROUTE } from '../../../shared/plugin.ts'
import type { Block, ImageLimits, ImageRef, ModelName, ModelRequest } from '../dsh.ts'
import type { Host } from '../host.ts'
import { Recent } from '../recent.ts'
import { exceeds } from './limits.ts'
import { Reader } from './reader.ts'
import { asTexts, type Place, type RequestImages } from './request-images.ts'
import { reducedCaption, standIns, type StandIn } from './stand-in.ts'
import type { Transfer } from './transfer.ts'

/** An image this much longer than wide loses its text when it is reduced, so its reading goes with it. */
const LONG_RATIO = 3

/** Puts a request's images in the form that its model can take, and keeps the log fit for a dsh without us. */
export class Presenter {
  readonly #host: Host
  readonly #transfer: Transfer
  readonly #reader: Reader
  readonly #ownLimits: ImageLimits
  readonly #reduced = new Recent<ImageRef>(300)
  /** For a dsh whose log cannot say so. */
  readonly #answered = new Recent<true>(300)

  constructor(host: Host, transfer: Transfer, ownLimits: ImageLimits) {
    this.#host = host
    this.#transfer = transfer
    this.#reader = new Reader(host, transfer)
    this.#ownLimits = ownLimits
  }

  /** For a model that does not see. */
  async asText(images: RequestImages): Promise<ModelRequest> {
    const chosen = await Promise.all(
      images.places.map(async (place) => [place, await this.#text(place, images)] as const),
    )
    const texts = asTexts(chosen)
    this.#log(images, texts)
    return images.with(texts)
  }

  /** For a conversation's own model that sees. It also gets back the images that were described for another. */
  async forOwnModel(images: RequestImages): Promise<ModelRequest> {
    const { shown, oversized } = await this.#asPixels(images.places, images, images.request)
    this.#log(images, asTexts(oversized))
    return images.with(shown)
  }

  /** For the model of route mode, which gets the newest images again and the text of those before them. */
  async forVisionModel(images: RequestImages, model: ModelName): Promise<ModelRequest> {
    const older = images.places.slice(0, -MAX_IMAGES_PER_CALL)
    const { shown } = await this.#asPixels(images.places.slice(older.length), images, model)
    const texts = asTexts(older.map((place) => [place, place.logged ?? standIns.answered(place.ref)]))
    return images.with(new Map([...texts, ...shown]))
  }

  /** After a vision model took the turn: the conversation's own model must not meet these images later. */
  noteAnswered(images: RequestImages): void {
    const answered = images.places
      .filter(({ logged, inThisTurn }) => inThisTurn && logged?.standing !== 'read')
      .map((place) => [place, standIns.answered(place.ref)] as const)
    for (const [{ ref }] of answered) this.#answered.set(`${images.conversation}/${ref.attachmentId}`, true)
    this.#log(images, asTexts(answered))
  }

  async #asPixels(
    places: Place[],
    images: RequestImages,
    { provider }: ModelName,
  ): Promise<{ shown: Map<Block, Block[]>; oversized: [Place, StandIn][] }> {
    const shown = new Map<Block, Block[]>()
    const oversized: [Place, StandIn][] = []
    const show = async (place: Place): Promise<void> => {
      const { block, ref, logged } = place
      if (block.type === 'image' && block.offloaded) return
      // The service fits an image to its provider by itself.
      if (provider === VISION_ROUTE.provider || !exceeds(ref, this.#ownLimits)) {
        if (logged) shown.set(block, [{ type: 'image', attachment: ref }])
        return
      }
      const { blocks, reading } = await this.#reduce(place, images)
      shown.set(block, blocks)
      oversized.push([place, reading ?? logged ?? standIns.oversized(ref)])
    }
    await Promise.all(places.map(show))
    return { shown, oversized }
  }

  #text(place: Place, images: RequestImages): StandIn | Promise<StandIn> {
    const { ref, logged, inThisTurn } = place
    const { mode } = this.#host.settings
    // In the turn itself, an answered image is here only because the vision model has failed since.
    const answered = logged
      ? logged.standing === 'answered'
      : this.#answered.get(`${images.conversation}/${ref.attachmentId}`)
    if (answered && !inThisTurn) return logged ?? standIns.answered(ref)
    if (mode === 'describe' || mode === 'route') return this.#reader.read(place, images)
    if (logged && logged.standing !== 'unread') return logged
    return mode === 'tool' ? standIns.reference(ref) : standIns.hidden(ref)
  }

  /** dsh's own limits are what its models are known to take, so an image that we let past them is never sent whole. */
  async #reduce(place: Place, images: RequestImages): Promise<{ blocks: Block[]; reading?: StandIn }> {
    const { ref, logged } = place
    const isLong = Math.max(ref.width, ref.height) > LONG_RATIO * Math.min(ref.width, ref.height)
    const wantsReading = isLong && this.#host.settings.mode !== 'off'
    const [copy, reading] = await Promise.all([
      this.#reducedCopy(ref, images).catch((error: unknown) =>
        logged?.standing === 'read' ? logged : standIns.failure(ref, error),
      ),
      wantsReading ? this.#reader.read(place, images) : undefined,
    ])
    if ('standing' in copy) return { blocks: [{ type: 'text', text: (reading ?? copy).text }], reading }
    const text = reducedCaption(ref, copy) + (reading?.text ?? '')
    return {
      blocks: [
        { type: 'image', attachment: copy },
        { type: 'text', text },
      ],
      reading,
    }
  }

  async #reducedCopy(ref: ImageRef, images: RequestImages): Promise<ImageRef> {
    const copy =
      this.#reduced.get(ref.attachmentId) ??
      (await this.#reader.patiently(images, (signal) =>
        this.#transfer.withIds([ref], signal, (idOf) =>
          this.#transfer.copyToDsh({ id: idOf(ref), name: ref.name }, this.#ownLimits, signal),
        ),
      ))
    this.#reduced.set(ref.attachmentId, copy)
    return copy
  }

  #log(images: RequestImages, texts: Map<Block, Block[]>): void {
    try {
      const outcome = images.writeToLog(texts)
      if (outcome !== 'skipped') this.#host.setActive('log', outcome === 'written')
    } catch (error) {
      this.#host.setActive('log', false)
      this.#host.warn('readings stay out of the log', error)
    }
  }
}
