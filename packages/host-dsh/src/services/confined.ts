import { type ConfinedCommand, LIMITS, megabytes, type RunResult } from '@dsh-hookbridge/hook-protocol'
import { runShell } from '../compat.ts'
import { type Asker, need } from './asker.ts'

/** Runs a hook through DSH's own shell, inside its sandbox. */
export async function runConfined(
  asker: Asker,
  { command, stdin, cwd, env, timeoutMs, signal, mode }: ConfinedCommand,
): Promise<RunResult> {
  const { session } = asker.agent
  const shell = need(asker, 'shell')
  const sandboxPolicy = need(asker, 'sandboxPolicy').resolve(mode === 'session' ? { session } : { session, mode })
  if (sandboxPolicy.mode !== 'danger-full-access' && shell.sandboxMode === undefined) {
    return {
      status: 'failed',
      problem: `was not run: this profile's shell has no sandbox to hold it to ${sandboxPolicy.mode}`,
    }
  }
  // Only what the hook gets on top of DSH's environment is passed: DSH keeps secrets out of a confined command.
  const added = Object.entries(env).filter(([name, value]) => value !== undefined && value !== process.env[name])
  const request = {
    command,
    stdin,
    workdir: cwd,
    env: Object.fromEntries(added),
    timeoutMs,
    signal,
    sandboxPolicy,
    stdoutMaxBytes: LIMITS.outputBytes,
  }
  const { exitCode, signal: killedBy, timedOut, stdout, stderr, sandbox } = await runShell(shell, request)
  if (stdout.truncated)
    return { status: 'failed', problem: `printed more than ${megabytes(LIMITS.outputBytes)}, the limit` }
  if (timedOut || exitCode === null)
    return { status: 'failed', problem: timedOut ? "ran past the timeout of DSH's shell" : `was ended by ${killedBy}` }
  const wasDenied =
    sandbox?.denied ||
    (sandboxPolicy.mode !== 'danger-full-access' &&
      /permission denied|read-only file system|operation not permitted/i.test(stderr.text))
  const warning = wasDenied
    ? `the ${sandboxPolicy.mode} sandbox (sandboxMode) denied it access to a file: ${stderr.text.trim()}`
    : undefined
  return { status: 'exited', code: exitCode, stdout: stdout.text, stderr: stderr.text, warning }
}
