import { messageOf } from '../../shared/errors.ts'

type Keytar = typeof import('keytar')

export interface Entry {
  service: string
  account: string
}

export type Outcome<Value> = { value: Value } | { problem: 'locked' | 'missing'; why: string }

const PROBE = 'probe'

/** What the keychain process does. Nothing here throws: a failure says whether the keychain is locked or absent. */
export const jobs = {
  probe: ({ service }: Pick<Entry, 'service'>) => withKeytar((keytar) => probe(keytar, service)),

  get: ({ service, account }: Entry) =>
    withKeytar(async (keytar) => (await keytar.getPassword(service, account)) ?? probe(keytar, service)),

  /** Gives what is then read back. */
  set: ({ service, account, secret }: Entry & { secret: string }) =>
    withKeytar(async (keytar) => {
      await keytar.setPassword(service, account, secret)
      return keytar.getPassword(service, account)
    }),

  delete: ({ service, account }: Entry) =>
    withKeytar(async (keytar) => ((await keytar.deletePassword(service, account)) ? null : probe(keytar, service))),

  purge: ({ service }: Pick<Entry, 'service'>) =>
    withKeytar(async (keytar) => {
      // keytar crashes when it lists a locked keyring.
      await probe(keytar, service)
      for (const { account } of await keytar.findCredentials(service)) await keytar.deletePassword(service, account)
      return null
    }),
}

/** A locked keyring answers a read or a delete as an empty one does. Only a write fails. */
async function probe(keytar: Keytar, service: string): Promise<null> {
  await keytar.setPassword(service, PROBE, PROBE)
  await keytar.deletePassword(service, PROBE)
  return null
}

async function withKeytar(work: (keytar: Keytar) => Promise<string | null>): Promise<Outcome<string | null>> {
  let keytar: Keytar | undefined
  try {
    keytar = (await import('keytar')).default
    return { value: await work(keytar) }
  } catch (error) {
    const why = messageOf(error)
    return { problem: keytar && meansLocked(why) ? 'locked' : 'missing', why }
  }
}

/** keytar's errors have no codes. Linux often has no keychain at all; macOS and Windows nearly always have one. */
function meansLocked(message: string): boolean {
  return process.platform === 'linux'
    ? /locked|dismissed|timeout|timed out/i.test(message)
    : !/could not be found|logon session/i.test(message)
}
