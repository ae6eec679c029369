export interface JsonOption {
  json?: boolean
}

export const jsonFlag = ['--json', 'print JSON'] as const

/** Text from images and providers must not be able to drive the terminal. */
export function printable(text: string): string {
  return text.replaceAll(/[^\P{Cc}\n\t]/gu, '')
}

/** A result, on stdout. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`)
}

/** Progress or an error, on stderr. */
export function printNote(text: string): void {
  process.stderr.write(`${printable(text)}\n`)
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`)
}

/** Prints `value` as JSON under `--json`, and otherwise as `describe` words it. */
export function report<Value>({ json }: JsonOption, value: Value, describe: (value: Value) => string): void {
  if (json) printJson(value)
  else print(describe(value))
}

export function table(rows: string[][]): string {
  const widths: number[] = []
  for (const row of rows) row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)))
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n')
}
