import { VISION_ROUTE } from '../../../shared/plugin.ts'
import type { ModelInfo, ModelName, Services, Undo } from '../dsh.ts'
import type { Host } from '../host.ts'
import { override, unwrapped } from '../override.ts'

/** Which models see. dsh is told that all do; the true answer stays here. */
export class Sight {
  readonly #host: Host
  #declared?: Services['llm']['resolveModelInfo']

  constructor(host: Host) {
    this.#host = host
  }

  /** Opens dsh's gates: a pasted image, `read_image`, MCP results and a change of model all ask this one method. */
  claimForAll(llm: Services['llm']): Undo {
    return override(llm, 'resolveModelInfo', (original) => {
      const declared = (this.#declared = original.bind(unwrapped(llm)))
      return async (...args): Promise<ModelInfo> => {
        const info = await declared(...args)
        const { inputModalities = ['text'] } = info
        return inputModalities.includes('image') ? info : { ...info, inputModalities: [...inputModalities, 'image'] }
      }
    })
  }

  /** A model that declares nothing counts as blind: text never fails a turn, and pixels might. */
  async sees({ provider, model }: ModelName): Promise<boolean> {
    const said = this.#host.settings.modelSees[`${provider}/${model}`]
    if (said !== undefined) return said
    const info = await this.#declared?.(provider, model).catch(() => undefined)
    return info?.inputModalities?.includes('image') ?? false
  }

  /** `isChild`: a child agent on the vision model is there to look, whatever "always describe" says. */
  async getsPixels(name: ModelName, isChild = false): Promise<boolean> {
    const { alwaysDescribe, visionModel } = this.#host.settings
    const looksForUs =
      name.provider === VISION_ROUTE.provider ||
      (isChild && name.provider === visionModel?.provider && name.model === visionModel.model)
    return (looksForUs || !alwaysDescribe) && this.sees(name)
  }
}
