import { lookUp, messageOf } from '@dsh-hookbridge/hook-protocol'
import { statOf } from '@dsh-hookbridge/state-files'
import type { Invocation } from './invocation.ts'

/** Node's own messages blame the program for a missing folder, and quote values of the environment. */
export function whyNotStarted(error: unknown, { file, args, cwd, env }: Invocation): string {
  if ([file, ...args, cwd].some((text) => text.includes('\0'))) return 'its command or folder has a NUL character'
  const variable = Object.entries(env).find((entry) => entry.join('').includes('\0'))?.[0]
  if (variable) return `the variable ${variable} has a NUL character`
  if (!statOf(cwd)?.isDirectory()) return `its working folder ${cwd} does not exist`

  const { code = '' } = error as NodeJS.ErrnoException
  const reason = lookUp(
    {
      ENOENT: `${file}, or the interpreter on its first line, was not found`,
      EACCES: `${file} is not executable`,
      E2BIG: 'its command and environment are too long',
      EMFILE: 'too many files are open',
      ENFILE: 'too many files are open on this machine',
      EAGAIN: 'too many processes are running',
    },
    code,
  )
  return reason ? `${reason} (${code})` : messageOf(error)
}
