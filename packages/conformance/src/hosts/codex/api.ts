import { randomUUID } from 'node:crypto'
import { streamAnswer, type Answer } from '../../loopback.ts'
import type { ScriptedCall, Setup } from '../../scenario.ts'
import { DEFAULT_USAGE, laneOf, type ModelApi } from '../../scripted-model.ts'

type Content = string | { type: string; text?: string }[]

interface Item {
  type: string
  role?: string
  name?: string
  namespace?: string
  call_id?: string
  content?: Content | null
  output?: Content
  input?: string
  arguments?: string
  summary?: Content
}

export const COMPACT_PROMPT = 'HOUSEKEEPING: summarise the conversation.'
const AGENT_TOOLS = 'multi_agent_v1'

const marked = (mark: string, lines: unknown) => String(lines).replace(/\n$/, '').replace(/^/gm, mark)

function functionCall(name: string, input: object, namespace?: string): Item {
  return { type: 'function_call', name, namespace, arguments: JSON.stringify(input) }
}

function patchCall(...lines: string[]): Item {
  return {
    type: 'custom_tool_call',
    name: 'apply_patch',
    input: `*** Begin Patch\n${lines.join('\n')}\n*** End Patch\n`,
  }
}

/** Codex's own form of a call written in Claude Code's terms. */
function toolCall({ name, input = {} }: ScriptedCall, approvals: Setup['approvals']): Item {
  const [, namespace, tool] = /^(mcp__.+?)__(.+)$/.exec(name) ?? []
  if (tool) return functionCall(tool, input, namespace)
  const path = String(input.file_path)
  switch (name) {
    case 'Bash': {
      // A shell command needs approval only if it asks to leave the sandbox.
      const escalation = { sandbox_permissions: 'require_escalated', justification: input.description }
      return functionCall('exec_command', { cmd: input.command, ...(approvals === 'ask' && escalation) })
    }
    case 'Write':
      return patchCall(`*** Add File: ${path}`, marked('+', input.content))
    case 'Edit':
      return patchCall(`*** Update File: ${path}`, '@@', marked('-', input.old_string), marked('+', input.new_string))
    case 'Agent':
      return functionCall('spawn_agent', { message: input.prompt }, AGENT_TOOLS)
    default:
      return functionCall(name, input)
  }
}

const plain = (content: Content = '') =>
  typeof content === 'string' ? content : content.map(({ text = '' }) => text).join('\n')

const textOf = (item: Item) =>
  `[${item.role ?? item.type}] ${plain(item.content ?? item.output ?? item.input ?? item.arguments)}`

function respond(items: Item[], { input, output } = DEFAULT_USAGE): Answer {
  const id = `resp_${randomUUID()}`
  const usage = { input_tokens: input, output_tokens: output, total_tokens: input + output }
  return streamAnswer([
    { type: 'response.created', response: { id } },
    ...items.map((item) => ({ type: 'response.output_item.done', item: { ...item, call_id: `call_${randomUUID()}` } })),
    { type: 'response.completed', response: { id, usage } },
  ])
}

/** OpenAI's Responses API. */
export const responsesApi = (approvals: Setup['approvals']): ModelApi<{ input: Item[] }> => ({
  path: '/v1/responses',

  // `Agent` returns when the subagent is done, but `spawn_agent` at once, so a wait follows it.
  offScript({ input }) {
    const lastCall = input.findLast(({ type }) => type.endsWith('_call'))
    if (lastCall?.name !== 'spawn_agent') return undefined
    const result = input.findLast(({ output, call_id }) => output && call_id === lastCall.call_id)
    const [, agentId] = /"agent_id":"(.+?)"/.exec(plain(result?.output)) ?? []
    return agentId ? respond([functionCall('wait_agent', { targets: [agentId] }, AGENT_TOOLS)]) : undefined
  },

  read({ input }) {
    const userTexts = input.filter(({ role }) => role === 'user').map(textOf)
    const lane = userTexts.at(-1)?.includes(COMPACT_PROMPT) ? 'other' : laneOf(userTexts.join('\n'))
    return { lane, text: input.map(textOf).join('\n') }
  },

  write({ reasoning, text = '', tools, usage }) {
    const thinking = reasoning ? [{ type: 'reasoning', summary: [{ type: 'summary_text', text: reasoning }] }] : []
    const message = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }
    return respond([...thinking, ...(tools?.map((tool) => toolCall(tool, approvals)) ?? [message])], usage)
  },
})
