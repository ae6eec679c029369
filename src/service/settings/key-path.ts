import { CompanionError } from '../../shared/errors.ts'
import { valueAt } from '../../shared/value-at.ts'

/** A copy of `root` with one value replaced, or removed when it is undefined. */
export function withValueAt(root: unknown, [name, ...rest]: string[], value: unknown): unknown {
  if (name === undefined) return value
  if (Array.isArray(root)) {
    throw new CompanionError('invalid_request', 'A list is set as a whole, not entry by entry.')
  }
  const { [name]: _replaced, ...others } = (typeof root === 'object' ? (root ?? {}) : {}) as Record<string, unknown>
  const child = withValueAt(valueAt(root, [name]), rest, value)
  return child === undefined ? others : { ...others, [name]: child }
}
