import type { Io } from './io.ts'
import type { Output } from './output.ts'

/** What a command is given. */
export interface Context {
  readonly io: Io
  readonly out: Output
  /** For warnings and questions, which stay out of what a script reads. */
  readonly err: Output
  readonly operands: readonly string[]
  /** The options that take a value. */
  readonly values: Readonly<Record<string, string | undefined>>
  /** The options that take none. */
  readonly flags: ReadonlySet<string>
  /** The absolute path of the folder that a session would start in. */
  readonly cwd: string
}

/** Resolves with the exit code. */
export type Command = (context: Context) => Promise<number>
