import {
  describeValue,
  type Handler,
  type HandlerReading,
  type HandlerType,
  type JsonObject,
  lookUp,
  schemaProblem,
} from '@dsh-hookbridge/hook-protocol'
import { RULE } from './if-rules.ts'
import { type DeclaredHandler, isCommandHandler, isHttpHandler, isMcpHandler, isModelHandler } from './validators.ts'

interface HandlerRule {
  readonly validate: typeof isCommandHandler
  /** The fields that the protocol's handler has under the same name. */
  readonly copied: readonly (keyof DeclaredHandler)[]
  readonly others: readonly string[]
  /** The fields that make two handlers the same one. */
  readonly identity: readonly (keyof DeclaredHandler)[]
}

const RULES: Record<HandlerType, HandlerRule> = {
  command: {
    validate: isCommandHandler,
    copied: ['command', 'args', 'shell'],
    others: ['async', 'asyncRewake', 'rewakeMessage', 'rewakeSummary', 'onFailure'],
    identity: ['command', 'args'],
  },
  http: {
    validate: isHttpHandler,
    copied: ['url', 'headers', 'allowedEnvVars'],
    others: ['onFailure'],
    identity: ['url'],
  },
  mcp_tool: {
    validate: isMcpHandler,
    copied: ['server', 'tool', 'input'],
    others: ['onFailure'],
    identity: ['server', 'tool', 'input'],
  },
  prompt: {
    validate: isModelHandler,
    copied: ['prompt', 'model', 'continueOnBlock'],
    others: [],
    identity: ['prompt'],
  },
  agent: { validate: isModelHandler, copied: ['prompt', 'model'], others: [], identity: ['prompt'] },
}

export const HANDLER_FIELDS = Object.fromEntries(
  Object.entries(RULES).map(([type, { copied, others }]) => [
    type,
    ['type', 'if', 'timeout', 'statusMessage', 'once', ...copied, ...others],
  ]),
)

export function readHandler(raw: JsonObject): HandlerReading {
  const { type } = raw
  const rule = typeof type === 'string' && lookUp(RULES, type)
  if (!rule) return { problem: `.type must be one of ${Object.keys(RULES).join(', ')}, got ${describeValue(type)}` }
  const declared: unknown = raw
  if (!rule.validate(declared)) return { problem: schemaProblem(rule.validate.errors) }

  if (declared.if && !RULE.test(declared.if.trim())) {
    return { problem: `.if must be one rule, as in "Bash(git *)", got ${describeValue(declared.if)}` }
  }

  const background = declared.asyncRewake ? 'rewake' : declared.async ? 'quiet' : undefined
  const handler = {
    type,
    ...Object.fromEntries(rule.copied.map((field) => [field, declared[field]])),
    timeoutMs: declared.timeout && declared.timeout * 1000,
    statusMessage: declared.statusMessage,
    condition: declared.if || undefined,
    once: declared.once,
    failureBlocks: rule.others.includes('onFailure') && declared.onFailure === 'block',
    background: type === 'command' ? background : undefined,
  } as Handler
  const identity = [type, handler.condition, declared.shell ?? 'bash', ...rule.identity.map((field) => declared[field])]
  return { handler, duplicateKey: JSON.stringify(identity) }
}
