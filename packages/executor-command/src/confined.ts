import type { CommandHandler, Job, RunResult } from '@dsh-hookbridge/hook-protocol'
import { commandOf, invocationOf, type ShellDialect, stdinOf } from './invocation.ts'
import { type Machine, thisMachine } from './machine.ts'
import { powerShellArgs } from './powershell.ts'

/** Runs a hook through the host's shell and sandbox, or not at all. */
export async function runConfined(job: Job<CommandHandler>, mode: string, dialect: ShellDialect): Promise<RunResult> {
  const { host, cwd, env, timeoutMs, signal } = job
  if (!host.runConfined) {
    return {
      status: 'failed',
      problem: `was not run: sandboxMode is "${mode}", but this host cannot confine a command`,
    }
  }
  const command = await hostCommand(job, dialect, thisMachine)
  return host.runConfined({ command, stdin: stdinOf(job), cwd, env, timeoutMs, signal, mode })
}

/** The hook as code for the host's shell, which is PowerShell on Windows and a POSIX shell elsewhere. */
export async function hostCommand(job: Job<CommandHandler>, dialect: ShellDialect, machine: Machine): Promise<string> {
  const { form, file, args } = invocationOf(job, dialect, machine)
  const { quoteForPowerShell, quoteWord } = await import('@dsh-hookbridge/shell-words')
  if (machine.platform === 'win32') {
    const call = `& ${[file, ...args].map(quoteForPowerShell).join(' ')}`
    return (form === 'powershell' ? args : powerShellArgs(call, {})).at(-1) ?? ''
  }
  if (form === 'posix') return commandOf(job.handler, machine)
  return [file, ...args].map(quoteWord).join(' ')
}
