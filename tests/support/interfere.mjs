// Loaded into the real service, to act at an exact point among its writes. A plan is carried out once.
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'

const planFile = process.env.INTERFERENCE_PLAN
const real = { ...fs }
let plan
let planText
let nested = false

function beforeWrite(name, args) {
  const written = real.existsSync(planFile) ? real.readFileSync(planFile, 'utf8') : undefined
  if (written !== planText) plan = written && { ...JSON.parse(written), seen: 0 }
  planText = written
  if (
    !plan ||
    (plan.call && plan.call !== name) ||
    !args.slice(0, 2).some((arg) => String(arg).endsWith(plan.on ?? ''))
  )
    return
  if (plan.seen++ < (plan.after ?? 0)) return
  const { action, file, text } = plan
  plan = planText = undefined
  real.rmSync(planFile)
  if (action === 'append') return real.appendFileSync(file, text)
  // Both a crash and a full disk leave half a file.
  if (name === 'writeFileSync') real.writeFileSync(args[0], args[1].slice(0, args[1].length / 2))
  if (action === 'kill') process.kill(process.pid, 'SIGKILL')
  throw Object.assign(new Error(action), { code: action })
}

for (const name of ['writeFileSync', 'renameSync', 'rmSync', 'chmodSync']) {
  fs[name] = (...args) => {
    if (nested) return real[name](...args)
    nested = true
    try {
      beforeWrite(name, args)
      return real[name](...args)
    } finally {
      nested = false
    }
  }
}
syncBuiltinESMExports()
