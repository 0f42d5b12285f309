import type { Dialect } from './dialect.ts'
import type { Allowlists, Executor, HostServices, Launch, RunResult } from './executor.ts'
import type { Hook } from './hook.ts'
import { type Env, type JsonObject, messageOf } from './json.ts'
import type { Occurrence, Scene } from './occurrence.ts'
import type { HookRun } from './outcome.ts'

export interface RunOptions {
  readonly dialect: Dialect
  readonly executors: readonly Executor[]
  readonly scene: Scene
  /** The user's environment, with the `env` of their config on top. */
  readonly env: Env
  readonly allowlists?: Allowlists
  readonly host?: HostServices
  /** For handlers with no timeout of their own, in place of the dialect's. */
  readonly defaultTimeoutMs?: number
  /** Cancels the runs that are waited for. */
  readonly signal?: AbortSignal
  /** Cancels all runs, those in the background too. */
  readonly lifetime?: AbortSignal
  /** A run has begun and is waited for; what this returns is called when the wait ends. */
  onWait?(hook: Hook): (() => void) | undefined
  /** A background run has ended. */
  onLate?(run: HookRun): void
}

const LONGEST_TIMER_MS = 2 ** 31 - 1
const CANCELLED: RunResult = { status: 'cancelled' }

export function launchOf(hook: Hook, { dialect, scene, env }: Pick<RunOptions, 'dialect' | 'scene' | 'env'>): Launch {
  const variables = dialect.variables(hook, scene)
  return {
    handler: dialect.expand(hook, variables),
    cwd: scene.cwd,
    env: { ...env, ...variables },
    process: dialect.process,
  }
}

/** Starts hooks of one event together, all on the same payload. The runs come back in the order of `hooks`. */
export async function runHooks(
  hooks: readonly Hook[],
  occurrence: Occurrence,
  options: RunOptions,
): Promise<HookRun[]> {
  const event = hooks[0]?.event
  if (event === undefined) return []
  const payload = options.dialect.payload(event, occurrence, options.scene)
  const payloadText = JSON.stringify(payload)
  return Promise.all(hooks.map((hook) => runHook(hook, occurrence, { payload, payloadText }, options)))
}

function runHook(
  hook: Hook,
  occurrence: Occurrence,
  input: { payload: JsonObject; payloadText: string },
  options: RunOptions,
): Promise<HookRun> {
  const { dialect, scene, signal, lifetime } = options
  const waited = Promise.withResolvers<HookRun>()
  const stopper = new AbortController()
  const stop = (result: RunResult) => stopper.abort(result)
  const cancel = () => stop(CANCELLED)
  const endWait = hook.handler.background ? undefined : options.onWait?.(hook)
  let startedAt = performance.now()
  let timer: NodeJS.Timeout | undefined
  let late = false

  function runOf(result: RunResult): HookRun {
    const silent = result.status === 'cancelled' || result.status === 'detached'
    const outcome = silent ? {} : dialect.decode(result, { hook, occurrence, scene, late })
    return { hook, payload: input.payload, result, outcome, durationMs: performance.now() - startedAt }
  }

  function stopWaiting(result: RunResult): void {
    signal?.removeEventListener('abort', cancel)
    endWait?.()
    waited.resolve(runOf(result))
  }

  function startClock(ms: number): void {
    clearTimeout(timer)
    const problem = `timed out after ${ms / 1000} s`
    timer = setTimeout(stop, Math.min(ms, LONGEST_TIMER_MS), { status: 'failed', problem })
  }

  function detach(timeoutMs?: number): void {
    if (late) return
    stopWaiting({ status: 'detached' })
    late = true
    if (timeoutMs) startClock(timeoutMs)
  }

  async function execute(): Promise<RunResult> {
    const executor = options.executors.find(({ type }) => type === hook.handler.type)
    if (!executor) return { status: 'failed', problem: `needs an executor for ${hook.handler.type} handlers` }
    const launch = launchOf(hook, options)
    const timeoutMs = hook.handler.timeoutMs ?? options.defaultTimeoutMs ?? dialect.timeoutMs(hook)
    const { allowlists = {}, host = {} } = options
    const start = async () => {
      if (stopper.signal.aborted) return CANCELLED
      startedAt = performance.now()
      startClock(timeoutMs)
      return executor.run({ ...launch, ...input, allowlists, host, timeoutMs, signal: stopper.signal, detach })
    }
    return executor.queue ? executor.queue(launch, start) : start()
  }

  if (signal?.aborted || lifetime?.aborted) cancel()
  signal?.addEventListener('abort', cancel)
  lifetime?.addEventListener('abort', cancel)
  if (hook.handler.background) detach()
  execute()
    .catch((error: unknown): RunResult => ({ status: 'failed', problem: `could not run: ${messageOf(error)}` }))
    .then((finished) => {
      clearTimeout(timer)
      lifetime?.removeEventListener('abort', cancel)
      const result = stopper.signal.aborted ? (stopper.signal.reason as RunResult) : finished
      if (late) options.onLate?.(runOf(result))
      else stopWaiting(result)
    })
    .catch(waited.reject)
  return waited.promise
}
