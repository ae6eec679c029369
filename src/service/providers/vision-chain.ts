import type { EncodedImage } from '../images/types.ts'
import { isResting, runChain } from './chain/index.ts'
import type { Trial } from './chain/trial.ts'
import type { ProviderParts } from './parts.ts'
import { asQuestion, limitsFor, talk, type Spoken } from './talk.ts'
import type { Question, VisionChain } from './types.ts'

/** Lets a provider that insists on an image answer plain text. */
const BLANK_PICTURE =
  '<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64"><rect width="64" height="64" fill="#fff"/></svg>'

export function createVisionChain(parts: ProviderParts): VisionChain {
  const { roster, keys } = parts
  return {
    imageLimits(selection) {
      const candidates = roster.candidates('vision', selection)
      return (candidates.find((candidate) => !isResting(candidate)) ?? candidates[0])?.provider.limits
    },

    worthAsking: () =>
      roster.candidates('vision').some((candidate) => !isResting(candidate) && keys.mayExist(candidate.provider)),

    async ask(question) {
      const { selection, deadline, signal, emit } = question
      const candidates = roster.candidates('vision', selection)
      const perform = createReader(parts, question)
      const { answer, attempts } = await runChain(parts, { candidates, deadline, signal, emit, perform })
      return { answer: answer && { text: answer.text, by: answer.by, cutOff: answer.cutOff }, attempts }
    },
  }
}

function createReader({ engine }: ProviderParts, { prompt, images }: Question): (trial: Trial) => Promise<Spoken> {
  const fitted = new Map<string, EncodedImage[]>()
  /** Kept so that a second attempt pays only for the images that the first did not get to. */
  const singles = new Map<string, Spoken>()

  async function readOneByOne(trial: Trial, pictures: EncodedImage[]): Promise<Spoken> {
    const replies = await Promise.all(
      pictures.map(async (picture, index) => {
        const key = `${trial.provider.id}/${index}`
        const note = `This is image ${index + 1} of ${pictures.length}. The others are read separately, so give what this one contributes.`
        const reply =
          singles.get(key) ?? (await talk(trial, asQuestion(`${prompt}\n\n${note}`, [picture]), { streamed: false }))
        singles.set(key, reply)
        return reply
      }),
    )
    const sections = replies.map(({ text }, index) => `[Image ${index + 1} of ${replies.length}]\n${text}`)
    return { text: sections.join('\n\n'), toolCalls: [], cutOff: replies.some(({ cutOff }) => cutOff) }
  }

  return async (trial) => {
    const { provider, signal } = trial
    const limits = limitsFor(provider, images.length)
    const pictures =
      fitted.get(provider.id) ?? (await Promise.all(images.map((image) => engine.fit(image, limits, signal))))
    fitted.set(provider.id, pictures)
    if (pictures.length === 0 && !provider.preset.severalImages) {
      const blank = await engine.render({ name: 'a blank picture', data: Buffer.from(BLANK_PICTURE) }, limits, signal)
      return talk(trial, asQuestion(`${prompt}\n\n(The image is blank; ignore it.)`, [blank]))
    }
    if (pictures.length > 1 && !provider.preset.severalImages) return readOneByOne(trial, pictures)
    return talk(trial, asQuestion(prompt, pictures))
  }
}
