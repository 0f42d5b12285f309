import { homedir } from 'node:os'
import { join } from 'node:path'
import { absolutePath, type Env } from '@dsh-hookbridge/hook-protocol'

export function dshHomeOf(env: Env): string {
  return absolutePath(env.DSH_HOME?.trim() || '~/.dsh', { cwd: '.', homeDir: env.HOME || homedir() })
}

/** Where all of Hookbridge's own files are. */
export const stateDirOf = (env: Env): string => join(dshHomeOf(env), 'hookbridge')

/** Transcripts, exports and long output. They are removed by age. */
export const sessionsDirOf = (stateDir: string): string => join(stateDir, 'sessions')
