import type { z } from 'zod'
import { CompanionError } from '../../shared/errors.ts'

const plainChoices: z.core.$ZodErrorMap = (issue) =>
  issue.code === 'invalid_union' && Array.isArray(issue.options)
    ? `must be one of ${issue.options.join(', ')}`
    : undefined

/** Parses outside data, or fails with `invalid_request` naming each wrong field. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const parsed = schema.safeParse(value, { error: plainChoices })
  if (parsed.success) return parsed.data
  const problems = parsed.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  )
  throw new CompanionError('invalid_request', problems.slice(0, 5).join('; '))
}
