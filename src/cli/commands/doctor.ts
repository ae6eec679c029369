import type { Command } from 'commander'
import type { Check, DoctorReport, Finding, Repairs } from '../../shared/api/doctor.ts'
import { dshHomeOf, type HomeOption } from '../dsh-home.ts'
import { jsonFlag, report, type JsonOption } from '../output.ts'
import { connectToService } from '../service.ts'

type Options = HomeOption & JsonOption & { fix?: true | string[]; diagnostics?: boolean }

export function addDoctorCommands(program: Command): void {
  program
    .command('doctor')
    .description('check the app and every dsh home (exits 1 while a fault remains)')
    .option('--fix [ids...]', 'take a snapshot and apply the safe repairs, or just those named')
    .addOption(
      program.createOption('--diagnostics', 'print a report with no keys, image text or user name').conflicts('fix'),
    )
    .option('--dsh-home <dir>', 'only this dsh home')
    .option(...jsonFlag)
    .action(async (options: Options) => {
      const client = await connectToService()
      const scope = { home: dshHomeOf(options), only: options.dshHome !== undefined }
      if (options.diagnostics)
        return report(options, await client.call('doctor.diagnostics', scope), ({ text }) => text)
      const result = options.fix
        ? await client.call('doctor.fix', { ...scope, ids: options.fix === true ? undefined : options.fix })
        : await client.call('doctor.check', scope)
      const again = `dsh-companion doctor${scope.only ? ` --dsh-home "${scope.home}"` : ''}`
      report(options, result, () => describeReport(result, again))
      if (!result.ok) process.exitCode = 1
    })
}

function describeReport(
  { ok, checks, fixed = [], failed = [] }: DoctorReport & Partial<Repairs>,
  doctor: string,
): string {
  return [
    ...fixed.map(({ cause }) => `repaired  ${cause}`),
    ...failed.map(({ finding, error }) => `failed    ${finding.cause} ${error}`),
    ...checks.flatMap((check) => describeCheck(check, doctor)),
    ok ? 'No faults.' : 'Faults remain.',
  ].join('\n')
}

function describeCheck({ area, home, findings }: Check, doctor: string): string[] {
  const state = findings.find(({ severity }) => severity === 'fault')?.severity ?? findings[0]?.severity ?? 'ok'
  return [`${state.padEnd(8)}  ${home ?? area}`, ...findings.flatMap((finding) => describeFinding(finding, doctor))]
}

function describeFinding(
  { id, code, cause, fix, stopsDsh, repair, restore, profile }: Finding,
  doctor: string,
): string[] {
  const command = { safe: `${doctor} --fix`, ask: `${doctor} --fix "${id}"`, manual: '' }[repair]
  const back = `dsh-companion backup restore ${restore}${profile ? ` --profile "${profile}"` : ''}`
  return [
    `  - ${cause}${stopsDsh ? ' This stops dsh.' : ''}`,
    `    Fix: ${fix}`,
    ...(command && code !== 'not_connected' ? [`    To have it done: ${command}`] : []),
    ...(restore && repair !== 'safe' ? [`    Or go back to the last known good: ${back}`] : []),
  ]
}
