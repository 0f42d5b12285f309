import { randomUUID } from 'node:crypto'
import { streamAnswer } from '../../loopback.ts'
import type { Replies, Reply, Setup } from '../../scenario.ts'
import { DEFAULT_USAGE, laneOf, serveModel, type ModelApi, type ModelServer } from '../../scripted-model.ts'
import { dshCall } from './tool-calls.ts'

export interface ChatMessage {
  role: string
  content: string | { text?: string }[] | null
  reasoning_content?: string
  tool_call_id?: string
  tool_calls?: { id: string; function: { name: string; arguments: string } }[]
}

export interface ChatRequest {
  model: string
  messages: ChatMessage[]
  tools?: { function: { name: string } }[]
  [option: string]: unknown
}

const TITLE_PROMPT = '[system]\nCreate a concise title'
const VERDICT_TOOL = 'structured_output'

function textOf({ role, content, tool_calls = [] }: ChatMessage): string {
  const parts = Array.isArray(content) ? content.map(({ text }) => text) : [content]
  const calls = tool_calls.map((call) => `${call.function.name} ${call.function.arguments}`)
  return [`[${role}]`, ...parts, ...calls].join('\n')
}

/** A verdict goes through the tool for it where one is offered, and is text otherwise. */
function withVerdictSpelled(reply: Reply, { tools = [] }: ChatRequest): Reply {
  if (!reply.verdict) return reply
  return tools.some((tool) => tool.function.name === VERDICT_TOOL)
    ? { ...reply, tools: [{ name: VERDICT_TOOL, input: reply.verdict }] }
    : { ...reply, text: JSON.stringify(reply.verdict) }
}

const chatApi = (approvals: Setup['approvals']): ModelApi<ChatRequest> => ({
  path: '/chat/completions',

  read({ messages }, headers) {
    const text = messages.map(textOf).join('\n')
    if (headers['x-deepseek-harness-compact'] || text.startsWith(TITLE_PROMPT)) return { lane: 'other', text }
    const userMessages = messages.filter(({ role }) => role === 'user')
    return { lane: laneOf(userMessages.map(textOf).join('\n')), text }
  },

  write(reply, request) {
    const {
      reasoning,
      text,
      tools,
      usage: { input, output, cached } = DEFAULT_USAGE,
    } = withVerdictSpelled(reply, request)
    const tool_calls = tools?.map((call, index) => ({
      index,
      id: `call_${randomUUID()}`,
      type: 'function',
      function: dshCall(call, approvals),
    }))
    const delta = { reasoning_content: reasoning, content: text, tool_calls }
    const choices = [{ index: 0, delta, finish_reason: tools ? 'tool_calls' : 'stop' }]
    const usage = { prompt_tokens: input, completion_tokens: output, prompt_cache_hit_tokens: cached }
    return streamAnswer([{ choices, usage }, '[DONE]'])
  },
})

/** A scripted DeepSeek chat server on loopback. */
export function startModelServer(script: Replies & Pick<Setup, 'approvals'>): Promise<ModelServer<ChatRequest>> {
  return serveModel(chatApi(script.approvals), script)
}
