import { asObject, asText } from '@dsh-hookbridge/hook-protocol'
import type { Actor } from '../actor.ts'
import { toolResultIn } from '../compat.ts'
import type { Block, Message, SessionEvent } from '../dsh.ts'
import { afterCompaction } from '../start-hooks.ts'
import { textOf } from '../messages.ts'
import { TurnState } from '../turn-state.ts'

type Listener = (actor: Actor, data: SessionEvent['data']) => void

/** Nothing may be appended to the log from here, so hooks that these start report back later. */
const LISTENERS = new Map<string, Listener>(
  Object.entries({
    'turn/start'(actor) {
      clearTimeout(actor.idleTimer)
      actor.turn = new TurnState()
    },
    'turn/end'(actor, { reason }) {
      actor.runLog.discard()
      actor.turn.thinking?.abort()
      if (asObject(asObject(reason).reason).kind === 'user') actor.notify({ kind: 'interrupt' })
    },
    'assistant/message'(actor, { message, interrupted }) {
      const { id, content } = message as Message
      const text = textOf(content)
      actor.turn.thinking?.abort()
      actor.turn.attempts = 0
      actor.earlyVerdicts.clear()
      if (actor.tracker.reply.length > 0) actor.calls.clear()
      if (text && !interrupted) actor.notify({ kind: 'message-shown', id, text })
    },
    'compaction/start'(actor, { sourceCommandId }) {
      actor.compaction = { trigger: sourceCommandId ? 'manual' : 'auto', summary: '' }
    },
    'compaction/summary'({ compaction }, { summary }) {
      if (compaction) compaction.summary = Array.isArray(summary) ? textOf(summary as Block[]) : asText(summary)
    },
    'compaction/end'(actor, { error }) {
      const { trigger = 'auto', summary = '' } = actor.compaction ?? {}
      if (error === undefined) afterCompaction(actor, { kind: 'compact-after', trigger, summary })
      else actor.compaction = undefined
    },
  } satisfies Record<string, Listener>),
)

export function onSessionEvent(actor: Actor, event: SessionEvent): void {
  const { type, data } = event
  if (type === 'assistant/chunk') return
  const from = type === 'working-directory/change' ? actor.facts.cwd : undefined
  actor.tracker.track(event)
  const { call, result } =
    (type === 'tool/result' && actor.calls.get(toolResultIn(data.message as Message)?.callId ?? '')) || {}
  actor.transcripts.note(event, actor, call && result && { call, result })
  LISTENERS.get(type)?.(actor, data)
  if (from && from !== data.cwd) actor.notify({ kind: 'cwd-change', from, to: asText(data.cwd) })
}
