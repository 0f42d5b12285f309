import { type HookRun, LIMITS, type Scene } from '@dsh-hookbridge/hook-protocol'
import { hookName, type HookSet, sceneFor, type Stage } from '@dsh-hookbridge/runtime'
import type { Actor } from './actor.ts'
import { send } from './compat.ts'
import { hookMessage } from './messages.ts'
import { recordsOf, summaryOf } from './records.ts'
import { servicesFor } from './services/index.ts'
import type { CallState } from './tools/call-state.ts'

/** What DSH brings to the hooks of one of this agent's occurrences, and what becomes of their runs. */
export function stageOf(actor: Actor, signal?: AbortSignal, call?: CallState): Stage {
  const { conversation, tracker, hooks } = actor
  const { turn } = tracker
  const noteExports = ({ hook }: HookRun) => {
    if (hooks.sets.some(({ bridge }) => bridge.dialect.events[hook.event]?.exports))
      conversation.exports.mayHaveChanged()
  }
  return {
    facts: actor.facts,
    signal,
    host: servicesFor(actor),
    readFile: call?.readFile,
    beforeRuns: (set, scene) => updateTranscripts(actor, set, scene),
    askTrust: conversation.user.isHeadless ? undefined : () => conversation.trust.askAboutChanges(signal),
    onWait: ({ handler }) =>
      handler.statusMessage ? conversation.user.showWhileWaiting(handler.statusMessage) : undefined,
    onRun: (run, { bridge }) => {
      noteExports(run)
      // DSH takes these records only inside the turn that they name.
      if (tracker.turn === undefined || tracker.turn !== (turn ?? tracker.turn) || actor.ending) return
      const summarize = (stderr: string) =>
        summaryOf(stderr, bridge.config.stderrSummaryMaxChars, (text) => hooks.notifier.redacted(text))
      actor.runLog.add(recordsOf(tracker.turn, run, summarize), !!call && !signal?.aborted)
    },
    onLate: (run) => {
      noteExports(run)
      // A subagent that has ended has no next request, but its parent does.
      deliverLate(actor.ending ? actor.main : actor, run)
    },
  }
}

function deliverLate(actor: Actor, { hook, outcome: { context = [], wakes, extendsTurn } }: HookRun): void {
  if (wakes && !actor.ending) {
    if (actor.rewakes++ < LIMITS.rewakes) {
      const text = context.map((each) => each.text).join('\n\n')
      if (send(actor.agent, 'steer', hookMessage(actor.agent.session, text))) return
    } else {
      const text = `${hookName(hook)} has brought the model back ${LIMITS.rewakes} times with no prompt between, the cap. It waits for your next prompt.`
      actor.hooks.notifier.once('error', text)
    }
  }
  actor.pending.extendsTurn ||= extendsTurn === true
  actor.keep(context)
}

/** A subagent's hooks are told the main transcript's path too, so both are kept current. */
export function updateTranscripts(actor: Actor, set: HookSet, scene?: Scene): void {
  try {
    for (const each of new Set([actor, actor.main])) {
      const lately = (id: string) => {
        const { call, result } = each.calls.get(id) ?? {}
        return call && result && { call, result }
      }
      each.transcripts.bringUpToDate(set.bridge.dialect, (each === actor && scene) || sceneFor(set, each.facts), lately)
    }
  } catch (error) {
    actor.hooks.notifier.cannotWrite(error)
  }
}
