// The text that takes an image's place for the model. It is also what dsh's log keeps, so its first line is a format.
import { hasCode, messageOf } from '../../../shared/errors.ts'
import { untrustedBlock } from '../../../shared/untrusted.ts'
import type { Block, ImageRef } from '../dsh.ts'
import { shortId } from './transfer.ts'

/** `read` and `answered` are settled; a later turn tries again for the other two. */
export type Standing = 'read' | 'answered' | 'provisional' | 'unread'

export interface StandIn {
  standing: Standing
  text: string
}

type Size = Pick<ImageRef, 'width' | 'height'>

export const SERVICE_DOWN =
  'The dsh-companion app is not running. Tell the user to open it, or to run "dsh-companion serve"'

const OPENING = '\n[Image '
const FIRST_LINE = /^\n\[Image ([0-9a-f]+), (?:\d+x\d+ px, )?(read|answered|provisional|unread)\]\n/

export function looksLikeStandIn(block: Block): boolean {
  return block.type === 'text' && block.text.startsWith(OPENING)
}

export function parseStandIn(block: Block): (StandIn & { id: string }) | undefined {
  if (block.type !== 'text') return undefined
  const [, id, standing] = FIRST_LINE.exec(block.text) ?? []
  return id ? { id, standing: standing as Standing, text: block.text } : undefined
}

/** `size` is the upright one, in which the tools count. dsh's own has the sides of a phone photo swapped. */
function standIn(ref: ImageRef, standing: Standing, body: string, size?: Size): StandIn {
  const facts = [shortId(ref), size && inPixels(size), standing].filter(Boolean)
  return { standing, text: `${OPENING}${facts.join(', ')}]\n${body}\n` }
}

function inPixels({ width, height }: Size): string {
  return `${width}x${height} px`
}

function askWith(tool: string, ref: ImageRef): string {
  return `call ${tool} with image "${shortId(ref)}" and a question`
}

export const standIns = {
  reading: (ref: ImageRef, { text, final }: { text: string; final: boolean }, size: Size): StandIn =>
    standIn(
      ref,
      final ? 'read' : 'provisional',
      `${untrustedBlock('a reading of the image', text)}\nFor a detail that this lacks, ${askWith('describe_image', ref)}.`,
      size,
    ),
  answered: (ref: ImageRef): StandIn =>
    standIn(ref, 'answered', `A vision model saw it in that turn. To look again, ${askWith('describe_image', ref)}.`),
  reference: (ref: ImageRef): StandIn =>
    standIn(ref, 'unread', `You cannot see this image. To learn what it shows, ${askWith('vision_describe', ref)}.`),
  hidden: (ref: ImageRef): StandIn =>
    standIn(ref, 'unread', 'You cannot see this image: reading images is turned off in dsh-companion.'),
  cancelled: (ref: ImageRef): StandIn => standIn(ref, 'unread', 'The turn was cancelled before this image was read.'),
  oversized: (ref: ImageRef): StandIn => standIn(ref, 'unread', 'This image is too large to be shown as it is.'),
  failure(ref: ImageRef, error: unknown): StandIn {
    const cause = hasCode(error, 'service_down')
      ? `${SERVICE_DOWN}; the image is then read with their next message.`
      : untrustedBlock('an error', messageOf(error))
    return standIn(ref, 'unread', `This image could not be read. Do not guess what it shows. ${cause}`)
  },
}

export function reducedCaption(ref: ImageRef, copy: Size): string {
  const wasTurned = (ref.width - ref.height) * (copy.width - copy.height) < 0
  const size = inPixels(wasTurned ? { width: ref.height, height: ref.width } : ref)
  return `\n[A reduced copy of image ${shortId(ref)}, which is ${size}. The image tools take that id and work at full size.]\n`
}
