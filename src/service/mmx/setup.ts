import type { MmxStatus } from '../../shared/api/setup.ts'
import { CompanionError } from '../../shared/errors.ts'
import { InFlight } from '../core/in-flight.ts'
import type { Call, Core } from '../core/index.ts'
import type { MmxAccount } from './account.ts'
import { findMmx, mmxFailure, runMmx } from './cli.ts'
import { mmxConfigFile, readMmxConfig, type MmxConfig } from './config.ts'
import { findProgram } from './find-program.ts'
import { runProgram } from './run.ts'

const LOOK_AGAIN_MS = 25_000
const INSTALL_TIMEOUT_MS = 600_000

/** Finds, installs and logs in the user's mmx. */
export class MmxSetup {
  readonly #core: Core
  readonly #installs = new InFlight<MmxStatus, { line: string }>()
  #lastSeen: string | undefined

  constructor(core: Core) {
    this.#core = core
  }

  async status(): Promise<MmxStatus> {
    const [program, npm, config] = await Promise.all([
      findMmx(this.#core),
      this.#findNpm(),
      // mmx itself takes a damaged file for no login.
      readMmxConfig().catch((): MmxConfig => ({})),
    ])
    const status: MmxStatus = {
      program,
      login: config.oauth ? 'oauth' : config.api_key ? 'key' : 'none',
      region: config.region ?? config.oauth?.region,
      configFile: mmxConfigFile(),
      canInstall: npm !== undefined,
    }
    this.#announce(JSON.stringify(status))
    return status
  }

  install(call: Call<{ line: string }>): Promise<MmxStatus> {
    return this.#installs.join('mmx', call, async ({ signal, emit }) => {
      const npm = await this.#findNpm()
      if (!npm) throw new CompanionError('not_found', 'npm was not found. Install Node.js, or set mmx.npm to its path.')
      const { exitCode, stderr } = await runProgram(npm, ['install', '--global', '--loglevel=http', 'mmx-cli'], {
        signal,
        timeoutMs: INSTALL_TIMEOUT_MS,
        onLine: (line) => emit({ line }),
      })
      if (exitCode === 0) return this.status()
      const cause = stderr
        .split('\n')
        .filter((line) => /^npm (error|ERR!)/.test(line))
        .slice(0, 4)
        .join(' ')
      throw new CompanionError('program_failed', `npm could not install mmx-cli. ${cause}`)
    })
  }

  /** Through `config set`, since `auth login` calls MiniMax again and saves even a key that is refused. */
  async login(account: MmxAccount, signal: AbortSignal): Promise<MmxStatus> {
    // Setting the key drops the region, so it comes first.
    const values = { api_key: account.key, region: account.region, base_url: account.baseUrl }
    for (const [name, value] of Object.entries(values)) {
      if (value === undefined) continue
      const result = await runMmx(this.#core, ['config', 'set'], [`--key=${name}`, `--value=${value}`], { signal })
      if (result.exitCode !== 0)
        throw new CompanionError('program_failed', `mmx did not save its ${name}: ${mmxFailure(result)}`)
    }
    if ((await readMmxConfig()).api_key !== account.key) {
      throw new CompanionError('program_failed', `mmx reported success, but the key is not in ${mmxConfigFile()}.`)
    }
    return this.status()
  }

  #findNpm(): Promise<string | undefined> {
    return findProgram(this.#core.settings.current.mmx.npm || 'npm')
  }

  /** Nobody holds a stale view before the first question, so the looking starts then. */
  #announce(seen: string): void {
    if (this.#lastSeen === undefined) {
      const timer = setInterval(() => void this.status(), LOOK_AGAIN_MS).unref()
      this.#core.onClose(() => clearInterval(timer))
    } else if (seen !== this.#lastSeen) {
      this.#core.events.changed('mmx')
    }
    this.#lastSeen = seen
  }
}
