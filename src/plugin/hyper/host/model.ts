import { override } from '../../host/override.ts'
import type { Context } from './dsh.ts'

/** All that dsh knows of the model, which is set in hyper's own config. */
export const MODEL = { provider: 'hyper', model: 'hyper' }

/** dsh admits a message, and its images, by asking the conversation's model. This one takes both. */
export function standInForModel(ctx: Context): void {
  const info = { provider: MODEL.provider, id: MODEL.model, name: 'hyper', inputModalities: ['text', 'image'] }
  ctx.llm.registerAdapter([MODEL.provider], {
    providerInfo: (id: string) => ({ id, name: 'hyper' }),
    providerRetryPolicy: () => undefined,
    listModels: () => Promise.resolve([info]),
    resolveModel: (_provider: string, id: string) => Promise.resolve({ ...info, id }),
    stream() {
      throw new Error('hyper answers whole turns only, and cannot be called as a model.')
    },
  })

  // The saved default belongs to all profiles, so it is neither read nor written here.
  ctx.effect(() => override(ctx.agentDefaultModel, 'currentSelection', () => () => ({ ...MODEL })))
  ctx.effect(() => override(ctx.agentDefaultModel, 'saveSelection', () => () => Promise.resolve()))
}
