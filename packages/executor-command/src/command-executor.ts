import type { CommandHandler, Executor, Job, RunResult } from '@dsh-hookbridge/hook-protocol'
import { runConfined } from './confined.ts'
import { HookProcess } from './hook-process.ts'
import { invocationOf, type ShellDialect, stdinOf } from './invocation.ts'
import { leaveQueue, queue } from './queue.ts'
import { whyNotStarted } from './start-problem.ts'
import { RELEASE, STANDBY } from './standby/bounds.ts'
import type { Standby } from './standby/standby.ts'
import { supervise, type Supervision } from './supervise.ts'
import { watchdog } from './watchdog.ts'

export interface CommandOptions {
  /** Keep processes ready for the launches given to `prepare`. On by default. */
  readonly standby?: boolean
  readonly shellDialect?: ShellDialect
  /** Any mode but `danger-full-access` runs hooks through the host's sandbox. `''` means `session`. */
  readonly sandboxMode?: string
}

const UNCONFINED = 'danger-full-access'

export function commandExecutor(options: CommandOptions = {}): Executor<CommandHandler> {
  const { shellDialect = 'auto', sandboxMode = UNCONFINED } = options
  const running = new Set<Supervision>()
  const keepsStandby = (options.standby ?? true) && sandboxMode === UNCONFINED && process.platform !== 'win32'
  let loading: Promise<Standby> | undefined
  let standby: Standby | undefined
  let disposed = false

  function see(hook: HookProcess, input: string, job: Job<CommandHandler>): Promise<RunResult> {
    const detach = (timeoutMs?: number) => {
      leaveQueue(job)
      job.detach(timeoutMs)
    }
    const run = supervise(hook, input, { process: job.process, signal: job.signal, detach })
    running.add(run)
    // The process may have come from another executor, which may leave first.
    watchdog().join(executor)
    void run.over.then(() => running.delete(run))
    if (disposed) run.cancel()
    return run.result
  }

  const executor: Executor<CommandHandler> = {
    type: 'command',
    queue,

    async run(job) {
      const unwanted = () => disposed || job.signal.aborted
      if (unwanted()) return { status: 'cancelled' }
      if (sandboxMode !== UNCONFINED) return runConfined(job, sandboxMode || 'session', shellDialect)
      const invocation = invocationOf(job, shellDialect)
      const waiting = standby?.take(invocation)
      if (waiting) return see(waiting, RELEASE + stdinOf(job), job)
      try {
        const hook = await watchdog().whenReady(executor, () =>
          unwanted() ? undefined : HookProcess.start(invocation),
        )
        return hook ? see(hook, stdinOf(job), job) : { status: 'cancelled' }
      } catch (error) {
        return { status: 'failed', problem: `could not start: ${whyNotStarted(error, invocation)}` }
      }
    },

    prepare(owner, launches, signal) {
      if (!keepsStandby || disposed || (!loading && launches.length === 0)) return
      const invocations = launches.slice(0, STANDBY.processes).map((launch) => invocationOf(launch, shellDialect))
      loading ??= import('./standby/standby.ts').then(({ Standby }) => (standby = new Standby()))
      // Without standby, hooks still start cold.
      loading.then((loaded) => loaded.prepare(owner, invocations, signal)).catch(() => {})
    },

    async dispose() {
      disposed = true
      for (const run of running) run.cancel()
      const released = loading?.then((loaded) => loaded.dispose())
      await Promise.allSettled([released, ...[...running].map((run) => run.over)])
      await watchdog().leave(executor)
    },
  }
  return executor
}
