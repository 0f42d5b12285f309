import {
  asText,
  describeValue,
  digestOf,
  type HandlerReading,
  type Hook,
  type JsonObject,
  lookUp,
  schemaProblem,
} from '@dsh-hookbridge/hook-protocol'
import { DEFAULT_CONTEXT_TOKENS, EVENTS } from './events.ts'
import { isCommandHandler, isMcpHandler } from './validators.ts'

const SHARED_FIELDS = ['type', 'timeout', 'onFailure', 'additionalContextLimit', 'statusMessage']

export const HANDLER_FIELDS = {
  command: [...SHARED_FIELDS, 'command', 'commandWindows', 'command_windows', 'async'],
  mcp_tool: [...SHARED_FIELDS, 'server', 'tool', 'input'],
}

export function readHandler(raw: JsonObject, event: string): HandlerReading {
  const { type } = raw
  // Codex knows these two and skips them; no event lists them, so they are reported as unsupported.
  if (type === 'prompt' || type === 'agent') return { handler: { type, prompt: asText(raw.prompt) } }
  if (type !== 'command' && type !== 'mcp_tool') {
    return { problem: `.type must be command or mcp_tool, got ${describeValue(type)}` }
  }
  const validate = type === 'command' ? isCommandHandler : isMcpHandler
  const declared: unknown = raw
  if (!validate(declared)) return { problem: schemaProblem(validate.errors) }

  const spec = lookUp(EVENTS, event)
  const inBackground = type === 'command' && declared.async === true && !spec?.neverAsync
  const failureBlocks = declared.onFailure === 'block'
  if (failureBlocks && (inBackground || !spec?.failure)) {
    return { problem: '.onFailure "block" needs a hook that is waited for, on an event that can be blocked' }
  }
  const seconds = declared.timeout ?? undefined
  const shared = {
    timeoutMs:
      seconds === undefined ? undefined : Math.min(Math.max(seconds, 1) * 1000, spec?.longestTimeoutMs ?? Infinity),
    statusMessage: declared.statusMessage ?? undefined,
    contextLimit: declared.additionalContextLimit ?? undefined,
    failureBlocks,
  }
  if (type === 'mcp_tool') {
    const { server, tool, input } = declared
    return { handler: { ...shared, type, server, tool, input: input ?? undefined, strictFields: true } }
  }
  const windowsCommand = declared.commandWindows ?? declared.command_windows ?? undefined
  return {
    handler: {
      ...shared,
      type,
      command: declared.command,
      windowsCommand,
      background: inBackground ? 'quiet' : undefined,
    },
  }
}

/** `PreToolUse` as `pre_tool_use`. */
export const eventKey = (event: string): string => event.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase()

/** How Codex's JSON reader keeps a number, and so how it is hashed. */
const asReadFromJson = (input: JsonObject): unknown =>
  JSON.parse(JSON.stringify(input), (_key, value: unknown) =>
    typeof value === 'number' ? { '$serde_json::private::Number': String(value) } : value,
  )

/** The `trusted_hash` that Codex stores when the user approves this handler. */
export function trustHash({ event, matcher, handler, declared, origin }: Hook, platform = process.platform): string {
  const spec = lookUp(EVENTS, event)
  const takesLimit = spec?.takesContext && handler.contextLimit !== DEFAULT_CONTEXT_TOKENS
  const identity: JsonObject = {
    type: handler.type,
    timeout: (handler.timeoutMs ?? spec?.timeoutMs ?? 0) / 1000,
    statusMessage: handler.statusMessage,
    onFailure: declared.onFailure ?? undefined,
    additionalContextLimit: takesLimit ? handler.contextLimit : undefined,
  }
  if (handler.type === 'command') {
    const command = (platform === 'win32' && handler.windowsCommand) || handler.command
    Object.assign(identity, { command, async: declared.async === true })
  } else if (handler.type === 'mcp_tool') {
    const { server, tool, input = {} } = handler
    Object.assign(identity, { server, tool, input: origin.file.endsWith('.toml') ? input : asReadFromJson(input) })
  }
  return `sha256:${digestOf({ event_name: eventKey(event), matcher: spec?.subject ? matcher : undefined, hooks: [identity] })}`
}
