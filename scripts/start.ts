// Opens the tray app, or says why it cannot and gives the window's browser link.
import { readFileSync } from 'node:fs'
import path from 'node:path'
import { execa } from 'execa'
import { hasDisplay } from '../src/client/display.ts'
import { appRoot, builtFile } from '../src/client/runtime.ts'

const DOWNLOAD_LIMIT_MS = 10 * 60_000
/** A failure later than this is no failure to start. */
const START_LIMIT_MS = 15_000
const electronPackage = path.join(appRoot, 'node_modules', 'electron')

/** Electron's package holds no runtime; its installer fetches one, and returns at once when that is done. */
async function fetchRuntime(): Promise<string | undefined> {
  const notice = setTimeout(() => console.error("Fetching Electron's runtime; this happens once."), 1000)
  const { failed, stderr, shortMessage } = await execa(process.execPath, [path.join(electronPackage, 'install.js')], {
    reject: false,
    timeout: DOWNLOAD_LIMIT_MS,
    stdout: 'inherit',
  })
  clearTimeout(notice)
  if (!failed) return path.join(electronPackage, 'dist', readFileSync(path.join(electronPackage, 'path.txt'), 'utf8'))
  console.error(`Electron's runtime could not be fetched (${stderr.split('\n')[0] || shortMessage}).`)
  console.error('To fetch it from somewhere else, set ELECTRON_MIRROR.')
  return undefined
}

/** False, with the reason said, when the tray app did not come up. */
async function runTrayApp(): Promise<boolean> {
  if (!hasDisplay()) {
    console.error('There is no display for the tray app.')
    return false
  }
  const runtime = process.env.ELECTRON_EXEC_PATH ?? (await fetchRuntime())
  if (!runtime) return false
  const run = await execa(runtime, [appRoot, ...process.argv.slice(2)], {
    reject: false,
    stdio: 'inherit',
    windowsHide: false,
    // An editor's terminal may have set it, and Electron would then act as plain Node.
    env: { ELECTRON_RUN_AS_NODE: undefined },
  })
  if (run.failed && run.durationMs < START_LIMIT_MS) {
    console.error(`The tray app did not start (${run.code ?? run.signal ?? `exit code ${run.exitCode}`}).`)
    return false
  }
  process.exitCode = run.failed ? 1 : 0
  return true
}

if (!(await runTrayApp())) {
  console.error('The same window runs in a browser. The service stays up until "npx dsh-companion stop".')
  const flags = process.argv.filter((word) => word === '--no-open')
  const ui = await execa(process.execPath, [builtFile('cli', 'index.js'), 'ui', ...flags], {
    reject: false,
    stdio: 'inherit',
  })
  process.exitCode = ui.exitCode ?? 1
}
