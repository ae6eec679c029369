import { readFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'
import type * as OnnxRuntime from 'onnxruntime-node'
import { builtFile } from '../../client/runtime.ts'
import { messageOf } from '../../shared/errors.ts'

export interface Tensor {
  data: Float32Array
  dims: readonly number[]
}

export type Network = (input: Tensor) => Promise<Tensor>

let runtime: Promise<typeof OnnxRuntime> | undefined

async function loadRuntime(): Promise<typeof OnnxRuntime> {
  // Read once, as the library loads.
  process.env.ORT_DISABLE_TELEMETRY = '1'
  try {
    return createRequire(import.meta.url)(builtFile('ocr', 'lib', 'native.cjs')) as typeof OnnxRuntime
  } catch (error) {
    console.error(`OCR runs on WASM, since the native runtime did not load: ${messageOf(error)}`)
    const wasm = (await import(pathToFileURL(builtFile('ocr', 'lib', 'wasm.mjs')).href)) as typeof OnnxRuntime
    wasm.env.wasm.numThreads = 1
    return wasm
  }
}

export function readModelFile(name: string): Promise<Buffer> {
  return readFile(builtFile('ocr', 'models', name))
}

/** Loads an ONNX model that has one input and one output. */
export async function loadNetwork(name: string): Promise<Network> {
  const { InferenceSession, Tensor } = await (runtime ??= loadRuntime())
  const session = await InferenceSession.create(await readModelFile(name), {
    intraOpNumThreads: 1,
    // Every input has another size, so a memory plan would never be used twice.
    enableMemPattern: false,
    logSeverityLevel: 3,
  })
  return async ({ data, dims }) => {
    const outputs = await session.run({ [session.inputNames[0]!]: new Tensor('float32', data, dims) })
    return outputs[session.outputNames[0]!] as Tensor
  }
}
