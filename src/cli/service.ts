import { Client } from '../client/client.ts'
import { ensureService } from '../client/launch.ts'
import { printNote } from './output.ts'

/** A client of the running service, which is started if none runs. */
export async function connectToService(): Promise<Client> {
  const client = new Client('cli')
  const { notices } = await ensureService(client)
  for (const { message } of notices) printNote(`note: ${message}`)
  return client
}
