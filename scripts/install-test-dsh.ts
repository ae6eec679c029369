// dsh is a package of its own: only its pinned tree boots, and resolving it afresh takes minutes.
import { statSync } from 'node:fs'
import { execaSync } from 'execa'

const folder = 'tests/dsh'
const changedAt = (file: string): number => statSync(`${folder}/${file}`, { throwIfNoEntry: false })?.mtimeMs ?? 0

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  execaSync('npm', ['ci', '--legacy-peer-deps', '--ignore-scripts'], { cwd: folder, stdio: 'inherit' })
}
