import { CompanionError, messageOf } from '../../shared/errors.ts'

/** Names the place when a change to the user's system fails. */
export async function changing(place: string, change: () => Promise<unknown>): Promise<void> {
  try {
    await change()
  } catch (cause) {
    if (cause instanceof CompanionError) throw cause
    throw new CompanionError('file_unwritable', `Cannot change ${place}: ${messageOf(cause)}`, { cause })
  }
}
