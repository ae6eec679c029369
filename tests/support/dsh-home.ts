// A dsh home as files, for tests that need no running dsh.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'

export const PATCH = 'cordis.patch.yml'
export const PLUGIN = 'profiles/node_modules/dsh-companion-plugin'

export function dshHomeAt(root) {
  const at = (file) => path.join(root, file)
  function write(file, content, options = {}) {
    mkdirSync(path.dirname(at(file)), { recursive: true })
    writeFileSync(at(file), content, options)
  }
  const manifest = (profile) => JSON.parse(readFileSync(at(`profiles/${profile}/package.json`), 'utf8'))

  return {
    root,
    at,
    write,
    read: (file) => readFileSync(at(file), 'utf8'),
    has: (file) => existsSync(at(file)),
    addProfile(name, patch = '[]\n') {
      write(
        `profiles/${name}/package.json`,
        `${JSON.stringify({ dependencies: {}, dsh: { profile: { bundles: [] } } })}\n`,
      )
      write(`profiles/${name}/${PATCH}`, patch)
    },
    /** Leaves what `dsh plugin add` leaves. */
    addBundle(profile, name, { patch, code = 'export function apply() {}\n' }) {
      const folder = `profiles/${profile}/node_modules/${name}`
      const declared = { name, type: 'module', main: 'index.js', dsh: { bundle: { patch: PATCH } } }
      write(`${folder}/package.json`, JSON.stringify(declared))
      write(`${folder}/index.js`, code)
      write(`${folder}/${PATCH}`, patch)
      this.listBundle(profile, name)
    },
    listBundle(profile, name) {
      const listed = manifest(profile)
      listed.dependencies[name] = '1.0.0'
      listed.dsh.profile.bundles.push(name)
      write(`profiles/${profile}/package.json`, `${JSON.stringify(listed, null, 2)}\n`)
    },
    files: () => filesUnder(root),
  }
}

/** Every file below a folder, one character for each byte. */
export function filesUnder(root) {
  const entries = existsSync(root) ? readdirSync(root, { recursive: true, withFileTypes: true }) : []
  return Object.fromEntries(
    entries
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => path.join(parentPath, name))
      .map((file) => [path.relative(root, file).replaceAll(path.sep, '/'), readFileSync(file, 'latin1')]),
  )
}

/** Makes fresh dsh homes beside a companion, so that one service serves a whole suite. */
export function homeMaker(companion) {
  let count = 0
  return () => {
    const home = dshHomeAt(path.join(companion.root, `home-${++count}`))
    mkdirSync(home.root)
    return home
  }
}
