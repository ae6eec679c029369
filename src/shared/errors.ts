/** Stable names for every expected failure, with the HTTP status that carries each. */
export const errorStatus = {
  invalid_request: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  protocol_mismatch: 409,
  cancelled: 408,
  timeout: 504,
  busy: 503,
  service_down: 503,
  internal: 500,
  file_unreadable: 400,
  file_unwritable: 507,
  data_too_new: 409,
  image_empty: 400,
  image_unsupported: 415,
  image_damaged: 422,
  image_too_large: 413,
  image_unknown: 404,
  image_download_failed: 502,
  worker_failed: 500,
  no_provider: 409,
  local_only: 403,
  provider_failed: 502,
  key_missing: 409,
  keychain_locked: 409,
  program_failed: 502,
  config_unparsable: 422,
} as const

export type ErrorCode = keyof typeof errorStatus

export interface ErrorBody {
  code: ErrorCode
  /** One English sentence that names the cause. The window adds a translated headline by `code`. */
  message: string
  details?: Record<string, unknown>
}

export class CompanionError extends Error {
  override readonly name = 'CompanionError'
  readonly code: ErrorCode
  readonly details: ErrorBody['details']

  constructor(code: ErrorCode, message: string, options: ErrorOptions & Pick<ErrorBody, 'details'> = {}) {
    super(message, options)
    this.code = code
    this.details = options.details
  }
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): boolean {
  return error instanceof CompanionError && codes.includes(error.code)
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

export function toErrorBody(error: unknown): ErrorBody {
  if (error instanceof CompanionError) return { code: error.code, message: error.message, details: error.details }
  if (error instanceof Error && error.name === 'AbortError') return { code: 'cancelled', message: 'Cancelled.' }
  return { code: 'internal', message: messageOf(error) }
}

export function fromErrorBody({ code, message, details }: ErrorBody): CompanionError {
  return new CompanionError(code, message, { details })
}
