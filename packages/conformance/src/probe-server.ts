// A stdio MCP server. `echo` and `twin` answer with their `text` argument, `fail` with an error result.
// With a file as its argument, it appends each call there as a JSON line.
import { appendFileSync } from 'node:fs'
import { createInterface } from 'node:readline'

interface Params {
  protocolVersion?: string
  name?: string
  arguments?: { text?: string }
}

const inputSchema = { type: 'object', properties: { text: { type: 'string' } }, additionalProperties: true }
const methods: Record<string, (params: Params) => object> = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'probe', version: '1.0.0' },
  }),
  ping: () => ({}),
  'tools/list': () => ({ tools: ['echo', 'twin', 'fail'].map((name) => ({ name, description: name, inputSchema })) }),
  'tools/call': ({ name, arguments: input = {} }) => {
    if (process.argv[2]) appendFileSync(process.argv[2], `${JSON.stringify({ name, input })}\n`)
    return { content: [{ type: 'text', text: String(input.text ?? '') }], isError: name === 'fail' }
  },
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params = {} } = JSON.parse(line) as { id?: number | string; method: string; params?: Params }
  if (id === undefined) continue
  const result = methods[method]?.(params)
  const answer = result ? { result } : { error: { code: -32601, message: method } }
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }))
}
