// dsh is a package of its own: only its pinned tree boots, and resolving it afresh takes minutes.
// Beside it are the newer releases of its model layer, which load without the rest.
import { readdirSync, statSync } from 'node:fs'
import { execaSync } from 'execa'

const folders = ['tests/dsh', ...readdirSync('tests/dsh/llm').map((version) => `tests/dsh/llm/${version}`)]
const changedAt = (file: string): number => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0

for (const cwd of folders) {
  if (changedAt(`${cwd}/node_modules/.package-lock.json`) < changedAt(`${cwd}/package-lock.json`)) {
    execaSync('npm', ['ci', '--legacy-peer-deps', '--ignore-scripts'], { cwd, stdio: 'inherit' })
  }
}
