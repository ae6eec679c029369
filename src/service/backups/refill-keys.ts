// Puts keys back into a snapshot's text.
import { PLACEHOLDER, type Masked } from './key-mask.ts'
import type { KeyVault } from './key-vault.ts'

export interface Refilled {
  bytes: Buffer
  /** The names of the keys that were left empty. */
  missing: string[]
}

interface Slot {
  name: string
  reference: string
  /** Equal for the same setting of the same row, aimed at the same addresses. */
  place: string
}

/** Each key comes from the vault, or else from the same place in the live file, where the user may have renewed it. */
export async function refillKeys(text: string, live: Masked | undefined, vault: KeyVault): Promise<Refilled> {
  const slots = slotsIn(text)
  const found = new Map<string, string | undefined>()
  for (const { reference } of slots) found.set(reference, live?.keys.get(reference) ?? (await vault.find(reference)))
  const open = slots.filter(({ reference }) => found.get(reference) === undefined)
  const renewed = slotsIn(live?.text ?? '').filter(({ reference }) => !found.has(reference))
  for (const { reference, place } of open) {
    const [wanted, offered] = [open, renewed].map((all) => all.filter((slot) => slot.place === place))
    // Any doubt could send one provider's key to another.
    if (wanted?.length === 1 && offered?.length === 1) found.set(reference, live?.keys.get(offered[0]!.reference))
  }
  const refilled = text.replaceAll(PLACEHOLDER, (_, _name, reference: string) => found.get(reference) ?? '')
  return {
    bytes: Buffer.from(refilled, 'latin1'),
    missing: open.filter(({ reference }) => found.get(reference) === undefined).map(({ name }) => name),
  }
}

function slotsIn(text: string): Slot[] {
  // A section runs from one unindented line to the next: a patch entry, or a namespace of the settings.
  return text.split(/^(?=[^\s#])/m).flatMap((section) => {
    const identity = section.match(/^[\w-]+:|\bid: *\S+|\w{2,10}:\/\/[^\s/"']+/g) ?? []
    return [...section.matchAll(PLACEHOLDER)].map(({ 1: name = '', 2: reference = '' }) => ({
      name,
      reference,
      place: [name, ...identity].join(' '),
    }))
  })
}
