import path from 'node:path'
import { placeOf, readState, sameBytes, type FileState } from './files.ts'

export interface FileEdit {
  /** Relative to the home. */
  file: string
  before: Buffer | undefined
  /** Undefined removes the file. */
  after: Buffer | undefined
  /** Undefined leaves it to the umask. */
  mode: number | undefined
}

/** A home's files, each read once, with the edits planned on top. Nothing is written through it. */
export class Draft {
  readonly home: string
  readonly #originals = new Map<string, FileState | undefined>()
  /** By real place, since profiles may share one file through links. */
  readonly #edits = new Map<string, FileEdit>()

  constructor(home: string) {
    this.home = home
  }

  /** In the order first written, which is the order in which they take effect. */
  get edits(): FileEdit[] {
    return [...this.#edits.values()].filter(({ before, after }) => !sameBytes(before, after))
  }

  path(file: string): string {
    return path.join(this.home, file)
  }

  original(file: string): FileState | undefined {
    if (!this.#originals.has(file)) this.#originals.set(file, readState(this.path(file)))
    return this.#originals.get(file)
  }

  read(file: string): Buffer | undefined {
    const edit = this.#edits.size > 0 ? this.#edits.get(placeOf(this.path(file))) : undefined
    return edit ? edit.after : this.original(file)?.bytes
  }

  /** Undefined content removes the file. One that exists keeps its mode. */
  write(file: string, content: Buffer | string | undefined, modeIfNew?: number): void {
    const original = this.original(file)
    const after = typeof content === 'string' ? Buffer.from(content) : content
    this.#edits.set(placeOf(this.path(file)), {
      file,
      before: original?.bytes,
      after,
      mode: original?.mode ?? modeIfNew,
    })
  }
}
