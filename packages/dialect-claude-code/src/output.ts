import {
  type JsonObject,
  LIMITS,
  nestsDeeperThan,
  parseJson,
  renameFields,
  schemaProblem,
} from '@dsh-hookbridge/hook-protocol'
import type { ClaudeEvent } from './events.ts'
import { isOutput, isSpecificOutput, type Output, type SpecificOutput } from './validators.ts'

export interface Stdout {
  readonly plain?: string
  readonly json?: Output & { readonly specific: Partial<SpecificOutput> }
  /** Why it is dropped whole. */
  readonly problem?: string
}

export function readStdout(stdout: string, event: string, spec: ClaudeEvent): Stdout {
  const text = stdout.trim()
  if (!text.startsWith('{') || !text.endsWith('}')) return { plain: text }
  const { value, error } = parseJson(text)
  if (error) return { problem: `printed JSON that does not parse, so its output was ignored: ${error}` }

  const ignored = (why: string) => ({ problem: `had its output ignored: ${why}` })
  if (nestsDeeperThan(LIMITS.nesting, value)) return ignored(`it nests deeper than ${LIMITS.nesting} levels`)
  if (!isOutput(value)) return ignored(schemaProblem(isOutput.errors).replace(/^\./, ''))
  if (!value.hookSpecificOutput) return { json: { ...value, specific: {} } }

  const { hookEventName } = value.hookSpecificOutput
  if (hookEventName !== event) return ignored(`hookEventName must be "${event}", got ${JSON.stringify(hookEventName)}`)
  const keys = Object.fromEntries((spec.output ?? []).map((key) => [key, key]))
  const specific = renameFields(value.hookSpecificOutput as JsonObject, keys)
  if (isSpecificOutput(specific)) return { json: { ...value, specific } }
  return ignored(`hookSpecificOutput${schemaProblem(isSpecificOutput.errors)}`)
}
