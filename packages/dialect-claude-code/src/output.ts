import {
  type JsonObject,
  LIMITS,
  lookUp,
  isObject,
  nestsDeeperThan,
  parseJson,
  renameFields,
  schemaProblem,
} from '@dsh-hookbridge/hook-protocol'
import { type ClaudeEvent, EVENTS } from './events.ts'
import { isOutput, isSpecificOutput, type Output, type SpecificOutput } from './validators.ts'

export interface Stdout {
  readonly plain?: string
  readonly json?: Output & { readonly specific: Partial<SpecificOutput> }
  /** Why it is dropped: whole, unless there is `json` too. */
  readonly problem?: string
}

const OUTPUT_KEYS = [
  'continue',
  'suppressOutput',
  'stopReason',
  'systemMessage',
  'decision',
  'reason',
  'hookSpecificOutput',
]

/** Lines of JSON that were not meant as a hook's answer, such as a log. */
function isJsonLines(text: string): boolean {
  return text.split('\n').every((line) => {
    const { value } = line.trim() ? parseJson(line) : { value: {} }
    return isObject(value) && !OUTPUT_KEYS.some((key) => key in value)
  })
}

export function readStdout(stdout: string, event: string, spec: ClaudeEvent): Stdout {
  const text = stdout.trim()
  if (!text.startsWith('{') || !text.endsWith('}')) return { plain: text }
  const { value, error } = parseJson(text)
  if (error && isJsonLines(text)) return { plain: text }
  if (error) return { problem: `printed JSON that does not parse, so its output was ignored: ${error}` }

  const ignored = (why: string) => ({ problem: `had its output ignored: ${why}` })
  if (nestsDeeperThan(LIMITS.nesting, value)) return ignored(`it nests deeper than ${LIMITS.nesting} levels`)
  if (!isOutput(value)) return ignored(schemaProblem(isOutput.errors).replace(/^\./, ''))
  if (!value.hookSpecificOutput) return { json: { ...value, specific: {} } }

  const { hookEventName } = value.hookSpecificOutput
  if (hookEventName !== event) {
    // With the name of another real event, a top-level block still counts.
    const block = value.decision === 'block' && lookUp(EVENTS, hookEventName)?.output
    const json = block ? { decision: value.decision, reason: value.reason, specific: {} } : undefined
    return { json, ...ignored(`hookEventName must be "${event}", got ${JSON.stringify(hookEventName)}`) }
  }
  const keys = Object.fromEntries((spec.output ?? []).map((key) => [key, key]))
  const specific = renameFields(value.hookSpecificOutput as JsonObject, keys)
  if (isSpecificOutput(specific)) return { json: { ...value, specific } }
  return ignored(`hookSpecificOutput${schemaProblem(isSpecificOutput.errors)}`)
}
