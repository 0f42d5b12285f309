import { merge, type Verdict } from '@dsh-hookbridge/hook-protocol'
import { hookName } from '@dsh-hookbridge/runtime'
import type { Actor } from '../actor.ts'
import { send } from '../compat.ts'
import { hookMessage } from '../messages.ts'
import { isSubagent } from '../tracker.ts'
import { announceBatch } from './tool-after.ts'

/** The model has answered. Steering it now makes the turn go on. */
export async function beforeStop(actor: Actor, signal: AbortSignal): Promise<void> {
  const { agent, turn, pending } = actor
  actor.runLog.flush()
  await announceBatch(actor, signal)
  if (turn.halt !== undefined) return actor.halt(turn.halt)
  if (pending.extendsTurn) {
    for (const message of pending.take()) send(agent, 'steer', message)
    return
  }
  const kind = isSubagent(agent) ? 'subagent-stop' : 'stop'
  const verdict = withinCaps(
    actor,
    await actor.judge({ kind, continued: turn.continued, lastMessage: actor.tracker.lastMessage }, signal),
  )
  if (verdict.halt !== undefined || verdict.decision !== 'deny' || signal.aborted) return
  turn.continued = true
  const texts = [
    ...verdict.runs.flatMap(({ outcome }) => outcome.feedback ?? []),
    ...verdict.context.map(({ text }) => text),
  ]
  for (const text of texts) send(agent, 'steer', hookMessage(agent.session, text))
}

/** Overrules the blocks of a dialect that has used up its run of them. */
function withinCaps({ hooks, turn: { stopBlocks } }: Actor, verdict: Verdict): Verdict {
  let { runs } = verdict
  for (const { bridge, lineup } of hooks.sets) {
    const { dialect, config, env } = bridge
    const blockers = runs.filter(({ hook, outcome }) => hook.dialect === dialect.name && outcome.decision === 'deny')
    if (blockers.length === 0 || verdict.halt !== undefined) continue
    const cap = config.maxStopBlocks ?? dialect.maxStopBlocks({ ...env, ...lineup.env })
    const count = stopBlocks.get(dialect.name) ?? 0
    stopBlocks.set(dialect.name, count + 1)
    if (count < cap) continue
    runs = runs.filter((run) => !blockers.includes(run))
    const names = blockers.map(({ hook }) => hookName(hook)).join(' and ')
    hooks.notifier.tell(
      'error',
      `${names} was overruled: it has blocked ${cap} times with no tool call between, the cap (maxStopBlocks).`,
    )
  }
  return runs === verdict.runs ? verdict : merge(runs)
}
