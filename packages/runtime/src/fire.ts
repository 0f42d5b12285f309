import { randomUUID } from 'node:crypto'
import { setMaxListeners } from 'node:events'
import { writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import {
  type Firing,
  type Hook,
  type HookRun,
  launchOf,
  merge,
  NO_VERDICT,
  type Occurrence,
  runHooks,
  type Scene,
  type SessionFacts,
  type Verdict,
  withoutDuplicates,
} from '@dsh-hookbridge/hook-protocol'
import { makePrivateFolder, PRIVATE_FILE } from '@dsh-hookbridge/state-files'
import type { HookSet } from './hook-set.ts'
import { environmentOf } from './lineup.ts'
import type { Notifier } from './notifier.ts'
import { type Occasion, recordOf } from './run-record.ts'
import { sceneOf } from './scene.ts'
import type { Stage } from './stage.ts'

const MOST_PREPARED = 32

export function sceneFor(set: HookSet, facts: SessionFacts, readFile?: Scene['readFile']): Scene {
  const rankOf = (id: string) => set.lineup.active.findIndex((hook) => hook.id === id)
  return sceneOf(set.bridge, set.place, facts, { gitBranch: set.gitBranch, readFile, rankOf })
}

/** The hooks that are to run for an occurrence: matched, with their conditions met, each once. */
export async function hooksFor(set: HookSet, occurrence: Occurrence, scene: Scene): Promise<Hook[]> {
  const hooks: Hook[] = []
  for (const hook of set.select(occurrence, scene)) {
    if (!hook.handler.condition || (await set.bridge.dialect.meetsCondition?.({ hook, occurrence, scene })))
      hooks.push(hook)
  }
  return withoutDuplicates(hooks)
}

/** Runs one dialect's hooks for an occurrence, records the runs, and tells the user what they need to know. */
export async function fire(
  set: HookSet,
  occurrence: Occurrence,
  stage: Stage,
  notifier: Notifier,
  mayAsk = true,
): Promise<Verdict> {
  const { bridge, lineup } = set
  const { dialect, config } = bridge
  const scene = sceneFor(set, stage.facts, stage.readFile)
  const hooks = await hooksFor(set, occurrence, scene)
  if (hooks.length === 0) return NO_VERDICT

  const looks = new Map()
  const changes = new Map(hooks.map((hook) => [hook, lineup.admission.changedScripts(hook, scene.cwd, looks)]))
  const intact = hooks.filter((hook) => changes.get(hook)?.length === 0)
  if (
    mayAsk &&
    stage.askTrust &&
    hooks.some((hook) => !intact.includes(hook) && guards({ hook, occurrence, scene }, set))
  ) {
    await set.reload()
    await stage.askTrust()
    return fire(set, occurrence, stage, notifier, false)
  }

  const env = environmentOf(bridge, lineup.env)
  const occasion: Occasion = {
    firing: randomUUID().slice(0, 8),
    at: Date.now(),
    occurrence,
    facts: stage.facts,
    scene,
    env,
  }
  const record = (run: HookRun, late: boolean) => {
    if (run.result.status !== 'detached' && !stage.unrecorded)
      bridge.history.add(() => recordOf(run, late, occasion, bridge))
    const { problem, answered, decision } = run.outcome
    if ((problem && !answered) || decision === 'deny' || run.result.status === 'cancelled')
      set.retired.delete(run.hook.id)
    notifier.ran(run, occurrence, set)
  }
  for (const hook of intact) readyFor(hook, set, scene, notifier)
  stage.beforeRuns?.(set, scene)
  setMaxListeners(0, bridge.lifetime, stage.signal ?? bridge.lifetime)
  const ran = await runHooks(intact, occurrence, {
    ...stage,
    dialect,
    executors: bridge.executors,
    scene,
    env,
    allowlists: lineup.allowlists,
    defaultTimeoutMs: config.defaultTimeoutMs,
    lifetime: bridge.lifetime,
    onLate(run) {
      record(run, true)
      stage.onLate?.(run)
    },
  })

  const runs = hooks.map((hook) => {
    const firing = { hook, occurrence, scene }
    const run = ran[intact.indexOf(hook)] ?? heldRun(firing, changes.get(hook) ?? [], set, notifier)
    const cutShort = run.result.status === 'cancelled' && bridge.lifetime.aborted && !stage.signal?.aborted
    return cutShort
      ? { ...run, outcome: inPlaceOf(firing, 'Hookbridge was unloaded before this hook had answered.', set) }
      : run
  })
  for (const run of runs) {
    record(run, false)
    stage.onRun?.(run, set)
  }
  return merge(runs, 'call' in occurrence && occurrence.kind !== 'tool-after' ? dialect.reportedDenial : undefined)
}

/** Whether the hook could have stopped what is happening, or kept a result from the model. */
function guards({ hook, occurrence }: Firing, { bridge }: HookSet): boolean {
  return !hook.handler.background && (occurrence.kind === 'tool-after' || !!bridge.dialect.events[hook.event]?.blocks)
}

/** What a guard that could not answer counts as: a block. Where a block would only send the model back, the turn ends. */
function inPlaceOf(firing: Firing, reason: string, set: HookSet): HookRun['outcome'] {
  const { kind } = firing.occurrence
  if (!guards(firing, set) || !set.bridge.dialect.events[firing.hook.event]?.blocks) return {}
  return kind === 'stop' || kind === 'subagent-stop' ? { halt: reason } : set.bridge.dialect.refuse(reason, firing)
}

function heldRun(firing: Firing, changed: readonly string[], set: HookSet, notifier: Notifier): HookRun {
  const cause = `did not run, because ${changed.join(', ')} changed since it was trusted.`
  const problem = `${cause} ${notifier.howToTrust(set)}`
  // The model is not shown how trust is given: outside a sandbox it could give it.
  const { feedback, context } = inPlaceOf(firing, `This hook ${cause} Only the user can put that right.`, set)
  const outcome = { ...inPlaceOf(firing, `This hook ${problem}`, set), feedback, context, problem }
  return { hook: firing.hook, payload: {}, result: { status: 'failed', problem }, outcome, durationMs: 0 }
}

let runCount = 0

/** Notes that a hook is running, and makes the files that it expects to find. */
function readyFor(hook: Hook, set: HookSet, scene: Scene, notifier: Notifier): void {
  const { plugin, skill } = hook.origin
  const isFirstRun = !set.lastRun.has(hook.id)
  set.lastRun.set(hook.id, ++runCount)
  if (skill && hook.handler.once) set.retired.add(hook.id)
  try {
    if (isFirstRun && plugin?.needsDataDir) makePrivateFolder(plugin.dataDir)
    if (!set.bridge.dialect.events[hook.event]?.exports) return
    const file = scene.exportsFile(hook.id)
    makePrivateFolder(dirname(file))
    writeFileSync(file, '', { ...PRIVATE_FILE, flag: 'a' })
  } catch (error) {
    notifier.cannotWrite(error)
  }
}

/** Has the executors get ready for the hooks on `kinds`, given likeliest first. Hooks that ran lately go ahead of the rest. */
export function prepare(
  set: HookSet,
  kinds: readonly Occurrence['kind'][],
  facts: SessionFacts,
  signal?: AbortSignal,
): void {
  const { bridge, lineup, lastRun } = set
  const { dialect, executors } = bridge
  const rankOf = ({ event }: Hook) => kinds.findIndex((kind) => kind === dialect.events[event]?.on)
  const likely = (kinds.length > 0 ? lineup.active : [])
    .filter((hook) => rankOf(hook) >= 0 && set.counts(hook))
    .sort((a, b) => (lastRun.get(b.id) ?? 0) - (lastRun.get(a.id) ?? 0) || rankOf(a) - rankOf(b))
    .slice(0, MOST_PREPARED)
    .filter((hook) => lineup.admission.changedScripts(hook, facts.cwd).length === 0)
  const options = {
    dialect,
    scene: sceneFor(set, facts),
    env: likely.length > 0 ? environmentOf(bridge, lineup.env) : {},
  }
  const launches = [...Map.groupBy(likely, ({ event }) => event).values()]
    .flatMap(withoutDuplicates)
    .map((hook) => launchOf(hook, options))
  const owner = [dialect.name, facts.sessionId, facts.subagent?.id].join(':')
  for (const executor of executors)
    executor.prepare?.(
      owner,
      launches.filter(({ handler }) => handler.type === executor.type),
      signal,
    )
}
