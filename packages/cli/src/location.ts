import type { ValuePath } from '@dsh-hookbridge/hook-protocol'
import { lineOf } from '@dsh-hookbridge/loader-kit'
import { shortPath } from '@dsh-hookbridge/runtime'
import { realPath } from '@dsh-hookbridge/state-files'
import type { Context } from './context.ts'

export interface Location {
  readonly file?: string
  readonly line?: number
  readonly column?: number
}

/** The line of a value or, if it is missing, of what should have held it. */
export async function lineNear(file: string, path: ValuePath = []): Promise<number | undefined> {
  return path.length === 0 ? undefined : ((await lineOf(file, path)) ?? lineNear(file, path.slice(0, -1)))
}

/** Writes locations as `file:line:column`, from the working folder or the home folder where that is shorter. */
export function locationWriter({ cwd, io }: Context): (location: Location) => string {
  const roots = { cwd: realPath(cwd), homeDir: io.env.HOME && realPath(io.env.HOME) }
  const names = new Map<string, string>()
  return ({ file, line, column }) => {
    if (file && !names.has(file)) names.set(file, shortPath(file, roots))
    return [file && names.get(file), line, column].filter(Boolean).join(':')
  }
}
