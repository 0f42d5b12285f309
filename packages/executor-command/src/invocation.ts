import type { CommandHandler, Env, Job, Launch } from '@dsh-hookbridge/hook-protocol'
import { accountShell, type Machine, thisMachine } from './machine.ts'
import { powerShellArgs } from './powershell.ts'
import { gitBash, windowsPowerShell, withForwardSlashRoots } from './windows.ts'

export type CommandLaunch = Launch<CommandHandler>
export type ShellDialect = 'auto' | 'posix' | 'pwsh'

/** A process to start. */
export interface Invocation {
  /** With `posix` and `powershell`, `file` is the shell and the last of `args` is its code. */
  readonly form: 'program' | 'posix' | 'powershell'
  readonly file: string
  readonly args: readonly string[]
  readonly cwd: string
  readonly env: Env
}

export function commandOf({ command, windowsCommand }: CommandHandler, { platform }: Machine): string {
  return platform === 'win32' ? (windowsCommand ?? command) : command
}

/** Throws if the shell that the hook needs is not installed. */
export function invocationOf(launch: CommandLaunch, dialect: ShellDialect, machine = thisMachine): Invocation {
  const { handler, cwd, env } = launch
  const windows = machine.platform === 'win32'
  const command = commandOf(handler, machine)
  if (handler.args) return { form: 'program', file: command, args: handler.args, cwd, env }

  if (wantsPowerShell(launch, dialect, machine)) {
    const file = windows ? windowsPowerShell(env, machine) : 'pwsh'
    return { form: 'powershell', file, args: powerShellArgs(command, env), cwd, env }
  }
  if (windows) {
    return { form: 'posix', file: gitBash(env, machine), args: ['-c', command], cwd, env: withForwardSlashRoots(env) }
  }
  const file = launch.process.shell === 'account' ? accountShell(machine) : '/bin/sh'
  // Bash takes a socket on stdin for a remote login, and would read ~/.bashrc.
  const options = file.endsWith('/bash') ? ['--norc'] : []
  return { form: 'posix', file, args: [...options, '-c', command], cwd, env }
}

function wantsPowerShell({ handler, process }: CommandLaunch, dialect: ShellDialect, { platform }: Machine): boolean {
  if (handler.shell) return handler.shell === 'powershell'
  return dialect === 'auto' ? platform === 'win32' && process.shell === 'account' : dialect === 'pwsh'
}

export const stdinOf = ({ payloadText, process }: Job): string => payloadText + (process.inputEnding ?? '\n')
