import type { JsonObject } from '@dsh-hookbridge/hook-protocol'
import { Ajv } from 'ajv'

// The build replaces this file with the validators' generated code.
const ajv = new Ajv({ strict: false, verbose: true })

const text = { type: 'string', description: 'text' }
const filledText = { type: 'string', pattern: '\\S', description: 'text that is not blank' }
const flag = { type: 'boolean', description: 'true or false' }
const texts = { type: 'array', items: text, description: 'a list of texts' }
const object = { type: 'object', description: 'an object' }
const shape = (properties: object, required: string[] = []) => ({ ...object, properties, required })

export interface DeclaredHandler {
  if?: string
  timeout?: number
  statusMessage?: string
  once?: boolean
  onFailure?: 'continue' | 'block'
  command: string
  args?: string[]
  shell?: 'bash' | 'powershell'
  async?: boolean
  asyncRewake?: boolean
  url: string
  headers?: Record<string, string>
  allowedEnvVars?: string[]
  server: string
  tool: string
  input?: JsonObject
  prompt: string
  model?: string
  continueOnBlock?: boolean
}

function handler(properties: object, required: string[]) {
  const timeout = { type: 'number', exclusiveMinimum: 0, description: 'a number of seconds above 0' }
  return ajv.compile<DeclaredHandler>(
    shape({ if: text, timeout, statusMessage: text, once: flag, ...properties }, required),
  )
}

const onFailure = { enum: ['continue', 'block'] }
const shell = { enum: ['bash', 'powershell'] }
const url = { type: 'string', pattern: '^[Hh][Tt][Tt][Pp][Ss]?://\\S', description: 'an http or https URL' }
const headers = { ...object, additionalProperties: text }

export const isCommandHandler = handler(
  { command: filledText, args: texts, shell, async: flag, asyncRewake: flag, onFailure },
  ['command'],
)
export const isHttpHandler = handler({ url, headers, allowedEnvVars: texts, onFailure }, ['url'])
export const isMcpHandler = handler({ server: filledText, tool: filledText, input: object, onFailure }, [
  'server',
  'tool',
])
export const isModelHandler = handler({ prompt: filledText, model: text, continueOnBlock: flag }, ['prompt'])

export interface SpecificOutput {
  hookEventName: string
  additionalContext?: string
  permissionDecision?: 'allow' | 'deny' | 'ask' | 'defer'
  permissionDecisionReason?: string
  updatedInput?: JsonObject
  updatedToolOutput?: unknown
  updatedMCPToolOutput?: unknown
  decision?: { behavior: 'allow' | 'deny'; updatedInput?: JsonObject; message?: string; interrupt?: boolean }
  watchPaths?: string[]
  sessionTitle?: string
  initialUserMessage?: string
  displayContent?: string
  retry?: boolean
}

export interface Output {
  continue?: boolean
  stopReason?: string
  systemMessage?: string
  decision?: 'approve' | 'block'
  reason?: string
  hookSpecificOutput?: { hookEventName: string }
}

export const isOutput = ajv.compile<Output>(
  shape({
    continue: flag,
    suppressOutput: flag,
    stopReason: text,
    systemMessage: text,
    terminalSequence: text,
    decision: { enum: ['approve', 'block'] },
    reason: text,
    hookSpecificOutput: shape({ hookEventName: text }, ['hookEventName']),
  }),
)

export const isSpecificOutput = ajv.compile<SpecificOutput>(
  shape({
    additionalContext: text,
    permissionDecision: { enum: ['allow', 'deny', 'ask', 'defer'] },
    permissionDecisionReason: text,
    updatedInput: object,
    decision: shape({ behavior: { enum: ['allow', 'deny'] }, updatedInput: object, message: text, interrupt: flag }, [
      'behavior',
    ]),
    watchPaths: texts,
    sessionTitle: text,
    initialUserMessage: text,
    displayContent: text,
    retry: flag,
  }),
)
