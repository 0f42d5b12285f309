import type { JsonObject } from '@dsh-hookbridge/hook-protocol'
import { Ajv } from 'ajv'

// The build replaces this file with the validators' generated code.
const ajv = new Ajv({ strict: false, verbose: true })

// Codex reads null as absent, except for `continue` and `suppressOutput`.
const optional = (type: string, description: string) => ({ type: [type, 'null'], description })
const note = optional('string', 'text')
const toggle = optional('boolean', 'true or false')
const flag = { type: 'boolean', description: 'true or false' }
const count = (description: string) => ({ ...optional('integer', description), minimum: 0 })
const oneOf = (...values: string[]) => ({ enum: [...values, null] })
const name = { type: 'string', pattern: '\\S', description: 'text that is not blank' }

export interface DeclaredHandler {
  command: string
  commandWindows?: string | null
  command_windows?: string | null
  server: string
  tool: string
  input?: JsonObject | null
  prompt?: string | null
  timeout?: number | null
  async?: boolean | null
  onFailure?: 'continue' | 'block' | null
  additionalContextLimit?: number | null
  statusMessage?: string | null
}

const SHARED_FIELDS = {
  timeout: count('a whole number of seconds'),
  onFailure: oneOf('continue', 'block'),
  additionalContextLimit: count('a whole number of tokens'),
  statusMessage: note,
}

export const isCommandHandler = ajv.compile<DeclaredHandler>({
  type: 'object',
  properties: { ...SHARED_FIELDS, command: name, commandWindows: note, command_windows: note, async: toggle },
  required: ['command'],
})

export const isMcpHandler = ajv.compile<DeclaredHandler>({
  type: 'object',
  properties: { ...SHARED_FIELDS, server: name, tool: name, input: optional('object', 'an object') },
  required: ['server', 'tool'],
})

export interface Output {
  continue?: boolean | null
  stopReason?: string | null
  suppressOutput?: boolean | null
  systemMessage?: string | null
  decision?: 'approve' | 'block' | null
  reason?: string | null
  hookSpecificOutput?: {
    hookEventName?: string
    additionalContext?: string | null
    permissionDecision?: 'allow' | 'deny' | 'ask' | null
    permissionDecisionReason?: string | null
    updatedInput?: unknown
    updatedMCPToolOutput?: unknown
    decision?: {
      behavior: 'allow' | 'deny'
      message?: string | null
      updatedInput?: unknown
      updatedPermissions?: unknown
      interrupt?: boolean | null
    } | null
  } | null
}

const exactly = (properties: object, required: string[] = []) => ({
  ...optional('object', 'an object'),
  properties,
  required,
  additionalProperties: false,
})

function output(own: object, specific?: object) {
  const universal = { continue: flag, stopReason: note, suppressOutput: flag, systemMessage: note }
  const hookSpecificOutput = specific && exactly({ hookEventName: name, ...specific }, ['hookEventName'])
  return ajv.compile<Output>(exactly({ ...universal, ...own, ...(hookSpecificOutput && { hookSpecificOutput }) }))
}

const BLOCK = { decision: oneOf('block'), reason: note }
const CONTEXT = { additionalContext: note }
const answer = {
  behavior: { enum: ['allow', 'deny'] },
  message: note,
  updatedInput: {},
  updatedPermissions: {},
  interrupt: toggle,
}

export const isPlainOutput = output({})
export const isStartOutput = output({}, CONTEXT)
export const isPromptOutput = output(BLOCK, CONTEXT)
export const isPreToolOutput = output(
  { ...BLOCK, decision: oneOf('approve', 'block') },
  { ...CONTEXT, permissionDecision: oneOf('allow', 'deny', 'ask'), permissionDecisionReason: note, updatedInput: {} },
)
export const isPermissionOutput = output({}, { decision: exactly(answer, ['behavior']) })
export const isPostToolOutput = output(BLOCK, { ...CONTEXT, updatedMCPToolOutput: {} })
export const isStopOutput = output(BLOCK)
export const isInterruptOutput = ajv.compile<Output>(exactly({ systemMessage: note }))
