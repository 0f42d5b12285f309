import { addAbortListener } from 'node:events'
import { type Job, LIMITS, megabytes, type RunResult } from '@dsh-hookbridge/hook-protocol'
import type { HookProcess } from './hook-process.ts'
import { Output, watchForAsync } from './output.ts'
import { within } from './within.ts'

export interface Supervision {
  readonly result: Promise<RunResult>
  /** Later than `result` if a stopped hook's children take their time. */
  readonly over: Promise<unknown>
  readonly cancel: () => void
}

type Terms = Pick<Job, 'process' | 'signal' | 'detach'>

/** Feeds a process its input and sees it to its end. */
export function supervise(hook: HookProcess, input: string, terms: Terms): Supervision {
  const { termGraceMs, heldOutputWaitMs, firstLineDetaches } = terms.process
  const interrupted = Promise.withResolvers<RunResult>()
  const cancel = () => interrupted.resolve({ status: 'cancelled' })
  const overflow = (name: string) => () => {
    interrupted.resolve({ status: 'failed', problem: `wrote more than ${megabytes(LIMITS.outputBytes)} to ${name}` })
  }

  hook.stdin.end(input)
  hook.keepHostAlive(true)
  const listener = addAbortListener(terms.signal, cancel)
  const stdout = new Output(hook.stdout, overflow('stdout'))
  const stderr = new Output(hook.stderr, overflow('stderr'))
  let announcement = 0
  if (firstLineDetaches) {
    watchForAsync(hook.stdout, (length, timeoutMs) => {
      announcement = length
      terms.detach(timeoutMs)
    })
  }

  async function finish(): Promise<{ exit: number | string; closed: unknown }> {
    const exit = await hook.exited
    const closing = heldOutputWaitMs === undefined ? hook.outputClosed : within(heldOutputWaitMs, hook.outputClosed)
    return { exit, closed: await closing }
  }

  async function conclude(): Promise<RunResult> {
    const end = await Promise.race([interrupted.promise, finish()])
    listener[Symbol.dispose]()
    if ('status' in end) {
      await Promise.race([hook.exited, hook.stop(end.status === 'cancelled' ? termGraceMs : 0)])
      return end
    }
    hook.letGo()
    const { exit, closed } = end
    if (typeof exit === 'string') return { status: 'failed', problem: `was killed by ${exit}`, stderr: stderr.text() }
    const text = announcement
      ? stdout
          .text()
          .slice(announcement)
          .replace(/^\r?\n/, '')
      : stdout.text()
    return { status: 'exited', code: exit, stdout: text, stderr: stderr.text(), ...(!closed && { outputHeld: true }) }
  }

  const result = conclude()
  return { result, over: result.then(() => hook.stopping), cancel }
}
