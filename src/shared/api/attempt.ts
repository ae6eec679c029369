export type FailureClass = 'auth' | 'quota' | 'rate' | 'moderation' | 'bad_input' | 'network' | 'empty'

/** One try at one provider and model, or at on-device OCR (`provider: 'ocr'`). */
export interface Attempt {
  provider: string
  model: string
  /** Where the request went. Absent when nothing was sent. */
  origin?: string
  /** True when nothing left this machine. */
  local: boolean
  startedAt: number
  latencyMs: number
  status: 'ok' | 'failed' | 'cancelled'
  failure?: FailureClass
  error?: string
  pixelsSent: number
  bytesSent: number
  inputTokens?: number
  outputTokens?: number
}

/** Who gave the answer. */
export interface Answerer {
  provider: string
  kind: string
  model: string
  baseUrl?: string
  imageMode?: 'image_url' | 'image_base64'
}
