import { readdirSync, rmdirSync, rmSync } from 'node:fs'
import path from 'node:path'
import type { Uninstalled } from '../../shared/api/dsh.ts'
import { CompanionError, messageOf } from '../../shared/errors.ts'
import type { Service } from '../compose.ts'
import { uninstallHyper } from '../sidecar/profiles.ts'
import { removeSystemEntries } from '../system/index.ts'
import { disconnect } from './actions.ts'
import { Composer } from './composition.ts'
import { Draft } from './draft.ts'
import { pluginOwner } from './plugin-copy.ts'

/** Deleted by name, since `DSH_COMPANION_HOME` may point at a folder that holds other things too. */
const OWN_FILES =
  /^(images|logs|run|desktop)$|^(settings|plugin-settings|service|browser|desktop-app|dsh-job|dsh-job\.staging)\.json|^(history|backups|hyper)\.db/

export async function uninstall(service: Service, purge: boolean): Promise<Uninstalled> {
  const { core, dsh, secrets } = service
  const disconnected: string[] = []
  const failures: string[] = []
  const attempt = (step: Promise<unknown>): Promise<unknown> =>
    step.catch((error: unknown) => failures.push(messageOf(error)))
  if (core.settings.current.hyper.profiles.length > 0) await attempt(uninstallHyper(dsh))
  for (const { path: home } of dsh.homes.all) {
    const draft = new Draft(home)
    const owner = pluginOwner(draft, core.home)
    // A broken home that we never connected must not hold up the rest.
    if (owner === 'other' || (owner === 'nobody' && new Composer(draft).homeErrors.length > 0)) continue
    await attempt(disconnect(dsh, home).then(({ changes }) => changes.length > 0 && disconnected.push(home)))
  }
  await attempt(removeSystemEntries(core))
  // Whatever failed may need the backups, so nothing is purged then.
  if (failures.length > 0) throw new CompanionError('conflict', `Not all was uninstalled. ${failures.join(' ')}`)
  if (purge) {
    await dsh.editor.inTurn(() => secrets.purge())
    // At exit the databases and the log are closed, which Windows insists on.
    process.once('exit', () => deleteOwnFiles(core.home))
    service.stop()
  }
  return { disconnected, purged: purge }
}

function deleteOwnFiles(home: string): void {
  for (const name of [...readdirSync(home).filter((candidate) => OWN_FILES.test(candidate)), 'service.lock']) {
    try {
      rmSync(path.join(home, name), { recursive: true, force: true })
    } catch {
      // The tray app may still hold its own folder; the rest must go all the same.
    }
  }
  if (readdirSync(home).length === 0) rmdirSync(home)
}
