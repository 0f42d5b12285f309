import { randomUUID } from 'node:crypto'
import { jsonAnswer, streamAnswer } from '../../loopback.ts'
import type { Reply, ScriptedCall } from '../../scenario.ts'
import { DEFAULT_USAGE, laneOf, type ModelApi } from '../../scripted-model.ts'

type Block =
  | { type: 'text'; text: string }
  | { type: 'thinking'; thinking: string; signature: string }
  | { type: 'tool_use'; id: string; name: string; input: object }
  | { type: 'tool_result'; content?: string | Block[] }

interface MessagesRequest {
  model: string
  stream?: boolean
  messages: { role: string; content: string | Block[] }[]
  tools?: { name: string }[]
}

const VERDICT_TOOL = 'StructuredOutput'

const blocksOf = (content: string | Block[] = []): Block[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content

function textOf(block: Block): string {
  if (block.type === 'tool_use') return `${block.name} ${JSON.stringify(block.input)}`
  if (block.type === 'tool_result') return blocksOf(block.content).map(textOf).join('\n')
  return block.type === 'text' ? block.text : ''
}

function toolUse({ name, input = {} }: ScriptedCall): Block {
  return { type: 'tool_use', id: `toolu_${randomUUID().replaceAll('-', '')}`, name, input }
}

function contentOf({ reasoning, text, tools = [], verdict }: Reply, { tools: offered = [] }: MessagesRequest): Block[] {
  if (verdict && offered.some(({ name }) => name === VERDICT_TOOL))
    return [toolUse({ name: VERDICT_TOOL, input: verdict })]
  const thinking: Block[] = reasoning ? [{ type: 'thinking', thinking: reasoning, signature: 'scripted' }] : []
  return [...thinking, ...blocksOf(verdict ? JSON.stringify(verdict) : text), ...tools.map(toolUse)]
}

/** A block as a stream carries it: first empty, then one delta that fills it. */
function inTwoParts(block: Block): [start: object, delta: object] {
  if (block.type === 'tool_use') {
    return [
      { ...block, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(block.input) },
    ]
  }
  if (block.type === 'thinking')
    return [
      { ...block, thinking: '' },
      { type: 'thinking_delta', thinking: block.thinking },
    ]
  return [
    { ...block, text: '' },
    { type: 'text_delta', text: textOf(block) },
  ]
}

function blockEvents(block: Block, index: number) {
  const [content_block, delta] = inTwoParts(block)
  return [
    { type: 'content_block_start', index, content_block },
    { type: 'content_block_delta', index, delta },
    { type: 'content_block_stop', index },
  ]
}

/** Anthropic's Messages API. */
export const messagesApi: ModelApi<MessagesRequest> = {
  path: '/v1/messages',

  read({ messages, tools = [] }) {
    const userBlocks = messages.filter(({ role }) => role === 'user').flatMap(({ content }) => blocksOf(content))
    const userText = userBlocks.map((block) => (block.type === 'text' ? block.text : '')).join('\n')
    const lane = laneOf(userText)
    const isHousekeeping = lane === 'main' && (tools.length === 0 || userText.includes('<summary> block'))
    const text = messages.flatMap(({ role, content }) => [`[${role}]`, ...blocksOf(content).map(textOf)]).join('\n')
    return { lane: isHousekeeping ? 'other' : lane, text }
  },

  write(reply, request, lane) {
    const content = contentOf(lane === 'other' ? { text: `<summary>${reply.text}</summary>` } : reply, request)
    const { input, output, cached = 0 } = reply.usage ?? DEFAULT_USAGE
    const usage = { input_tokens: input - cached, output_tokens: output, cache_read_input_tokens: cached }
    const stop_reason = content.some(({ type }) => type === 'tool_use') ? 'tool_use' : 'end_turn'
    const message = { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model: request.model, usage }
    if (!request.stream) return jsonAnswer(200, { ...message, content, stop_reason })
    return streamAnswer([
      { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
      ...content.flatMap(blockEvents),
      { type: 'message_delta', delta: { stop_reason }, usage },
      { type: 'message_stop' },
    ])
  },
}
