// Variables that dsh takes only from the shell that starts it. No finding quotes a value.
import { parseEnv } from 'node:util'
import { collecting, type Composer } from '../dsh/composition.ts'
import { ENV_FILE } from '../dsh/layout.ts'
import { diagnosis, type Diagnosis } from './diagnosis.ts'

const anyOf = (...patterns: string[]): RegExp => new RegExp(`^(${patterns.join('|')})$`, 'i')

const REFUSED = anyOf(
  '(DSH|XDG|DYLD|BASH_FUNC)_.*',
  'DEEPSEEK_(SEARCH_)?BASE_URL',
  'SSL_CERT_(FILE|DIR)|(CURL|REQUESTS)_CA_BUNDLE',
  'NODE_(OPTIONS|PATH|EXTRA_CA_CERTS|TLS_REJECT_UNAUTHORIZED)',
  'PATH|HOME|USERPROFILE|SHELL|ENV|BASH_ENV|(BASH|SHELL)OPTS|LD_(AUDIT|LIBRARY_PATH|PRELOAD)',
  'BROWSER|EDITOR|PAGER|VISUAL|SSH_ASKPASS',
  'GIT_(ASKPASS|CONFIG_(COUNT|GLOBAL|SYSTEM)|EDITOR|EXTERNAL_DIFF|PAGER|SSH|SSH_COMMAND)',
  'PYTHON(HOME|PATH|STARTUP)|(PERL5|RUBY)(LIB|OPT)|(JAVA_TOOL|JDK_JAVA|_JAVA)_OPTIONS',
)
/** Some dsh after 0.1.0 began to accept these in the home's file. */
const PROXY = anyOf('(ALL|HTTPS?|NO)_PROXY')

export function checkEnvFile({ draft, isFirstRelease }: Composer): Diagnosis[] {
  const file = draft.path(ENV_FILE)
  // dsh only warns of a file that it cannot read.
  const text = collecting([], () => draft.read(ENV_FILE))?.toString() ?? ''
  return Object.keys(parseEnv(text))
    .filter((name) => REFUSED.test(name) || (isFirstRelease && PROXY.test(name)))
    .map((variable) =>
      diagnosis('env_refused', `${file}:${variable}`, {
        params: { file, variable },
        stopsDsh: true,
        cause: `${file} sets ${variable}, and dsh refuses to start with that.`,
        // No repair: with a gateway's address gone, its key would go to DeepSeek.
        fix: `Delete that line, and set ${variable} in the shell that starts dsh.`,
      }),
    )
}
