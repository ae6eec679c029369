// What a user can ask of a home.
import { existsSync } from 'node:fs'
import type { SnapshotReason } from '../../shared/api/backups.ts'
import type { DshHome, FileChange, HomeChange } from '../../shared/api/dsh.ts'
import { CompanionError } from '../../shared/errors.ts'
import { describeEdits } from '../backups/diff.ts'
import { planConnect, planDisconnect } from './connection.ts'
import { Draft } from './draft.ts'
import type { Plan } from './editor.ts'
import type { Dsh } from './index.ts'
import { assertHomeExists } from './known-homes.ts'
import { isFolder } from './layout.ts'
import { describeHome } from './status.ts'
import { planSwitch, type Choice } from './switch-plugin.ts'

export function addHome(dsh: Dsh, folder: string): DshHome {
  const home = dsh.homes.find(folder)
  assertHomeExists(home.path)
  dsh.homes.remember(home.path)
  return describeHome(dsh, home)
}

export function forgetHome(dsh: Dsh, folder: string): null {
  const { path, connection } = describeHome(dsh, dsh.homes.find(folder))
  if (connection === 'connected') throw new CompanionError('conflict', `${path} is connected. Disconnect it first.`)
  dsh.homes.forget(path)
  return null
}

export function previewConnect(dsh: Dsh, folder?: string): FileChange[] {
  const draft = new Draft(dsh.homes.find(folder).path)
  planConnect(draft, dsh.core.home)
  return describeEdits(dsh, draft.home, draft.edits)
}

export function connect(dsh: Dsh, folder?: string): Promise<HomeChange> {
  return changeHome(dsh, folder, 'connect', (draft) => {
    if (existsSync(draft.home) && !isFolder(draft.home)) {
      throw new CompanionError('invalid_request', `${draft.home} is a file, and a dsh home is a folder.`)
    }
    planConnect(draft, dsh.core.home)
    // A service that starts at login may not see this DSH_HOME.
    dsh.homes.remember(draft.home)
  })
}

export function disconnect(dsh: Dsh, folder?: string): Promise<HomeChange> {
  return changeHome(dsh, folder, 'disconnect', planDisconnect)
}

export function switchPlugin(dsh: Dsh, choice: Choice & { home?: string }): Promise<HomeChange> {
  return changeHome(dsh, choice.home, 'plugin', (draft) => planSwitch(draft, choice))
}

async function changeHome(
  dsh: Dsh,
  folder: string | undefined,
  reason: SnapshotReason,
  plan: Plan<void>,
): Promise<HomeChange> {
  const home = dsh.homes.find(folder)
  const { draft } = await dsh.editor.change(home.path, reason, plan)
  return { home: describeHome(dsh, home), changes: describeEdits(dsh, home.path, draft.edits) }
}
