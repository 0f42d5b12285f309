import { type Context, describeHandler, type Firing } from '@dsh-hookbridge/hook-protocol'
import type { BlockEffect } from './events.ts'
import { toolName } from './tools.ts'

const LONGEST_CONTEXT = 10_000
const PREVIEW_LENGTH = 2000
const STOP_PREAMBLE =
  'This comes from a hook that the user set up, not from the user. Act on it, but do not take it as their approval of anything.'

const reminder = (text: string) => `<system-reminder>\n${text}\n</system-reminder>`

/** `PostToolUse:Bash` */
function eventLabel({ hook, occurrence }: Firing): string {
  return 'call' in occurrence ? `${hook.event}:${toolName(occurrence.call)}` : hook.event
}

/** A reason as it is given when the hook, and not its JSON, is speaking. */
export const quoted = ({ hook }: Firing, text: string): string => `[${describeHandler(hook.handler)}]: ${text}`

function bounded(text: string, { scene }: Firing): string {
  if (text.length <= LONGEST_CONTEXT) return text
  const preview = text.slice(0, PREVIEW_LENGTH).toWellFormed()
  return `Output too large (${text.length} characters). Full output saved to: ${scene.saveText(text)}\n\nPreview:\n${preview}\n...`
}

export function contextOf(source: 'stdout' | 'json', text: string, firing: Firing): Context {
  const { occurrence } = firing
  const starts = occurrence.kind === 'session-start'
  const lead =
    source === 'json'
      ? `${eventLabel(firing)} hook additional context`
      : `${eventLabel(firing)}${starts ? `:${occurrence.source}` : ''} hook success`
  return { text: reminder(`${lead}: ${bounded(text, firing)}`), unlessPresent: starts ? text : undefined }
}

export function feedbackOf(effect: BlockEffect, reason: string, firing: Firing): string {
  const { hook } = firing
  const label = eventLabel(firing)
  if (effect === 'continue') return reminder(`${STOP_PREAMBLE}\n\nStop hook feedback:\n${reason}`)
  const { plugin } = hook.origin
  if (effect !== 'comment')
    return `${label} hook error: ${reason}${plugin ? `\nThis hook comes from the ${plugin.name} plugin.` : ''}`
  return reminder(`${label} hook blocking error from command: "${describeHandler(hook.handler)}": ${reason}`)
}

export const haltContext = (reason: string, firing: Firing): Context => ({
  text: reminder(`${eventLabel(firing)} hook stopped continuation: ${reason}`),
})

export const rewakeContext = (text: string, firing: Firing): Context => ({
  text: `<task-notification>\nAutomatic message from a background ${eventLabel(firing)} hook, not from the user.\n</task-notification>\n${bounded(text, firing)}`,
})

export const RETRY_CONTEXT: Context = {
  text: reminder('A PermissionDenied hook says that this call may be tried again.'),
}
