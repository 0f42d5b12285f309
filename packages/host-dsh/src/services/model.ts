import type { ModelQuestion } from '@dsh-hookbridge/hook-protocol'
import { requestPrefix, toolResultIn } from '../compat.ts'
import type { Message, Route } from '../dsh.ts'
import { hookMessage } from '../messages.ts'
import { type Asker, need } from './asker.ts'

/** The requests that hooks make, which must fire no hooks of their own. */
export const hookRequests = new WeakSet<object>()

/** The model that a handler names, as `MODEL` or `PROVIDER/MODEL`, if DSH can route it; otherwise the session's. */
export async function routeFor(asker: Asker, wanted: string | undefined): Promise<Partial<Route>> {
  const { session, options, model } = asker.agent
  const own = session.requestHeader()?.config ??
    model?.current() ?? { provider: options.provider, model: options.model }
  if (!wanted || wanted === own.model) return own
  const llm = need(asker, 'llm')
  for (const provider of new Set([own.provider ?? '', ...llm.listProviders().map(({ id }) => id)])) {
    const found = (await llm.listModels(provider).catch(() => [])).find(
      ({ id }) => id === wanted || `${provider}/${id}` === wanted,
    )
    if (found) return { provider, model: found.id }
  }
  asker.hooks.notifier.once(
    'info',
    `A hook names the model "${wanted}", which DSH cannot route. The session's model, ${own.model}, is used.`,
  )
  return own
}

/** During a tool call the history ends in calls that have no result yet, which providers refuse. */
function withoutOpenCalls(messages: readonly Message[]): readonly Message[] {
  const last = messages.findLastIndex(({ role }) => role === 'assistant')
  const answered = new Set(messages.slice(last + 1).map((message) => toolResultIn(message)?.callId))
  const isOpen = messages[last]?.content.some(({ type, id }) => type === 'tool-call' && !answered.has(id))
  return isOpen ? messages.slice(0, last) : messages
}

/** Everything ahead of the question is as in the session's own request, so that the provider's cache hits. */
export async function askModel(asker: Asker, { text, model, signal }: ModelQuestion): Promise<string> {
  const { session } = asker.agent
  const messages = [...withoutOpenCalls(session.deriveMessages()), hookMessage(session, text)]
  const request = {
    ...(await routeFor(asker, model)),
    ...requestPrefix(session),
    messages,
    sessionId: session.id,
    signal,
  }
  hookRequests.add(request)
  let answer = ''
  for await (const chunk of need(asker, 'llm').stream(request)) {
    if (chunk.type === 'text-delta') answer += chunk.text
    if (chunk.reason?.failure) throw new Error(`the model request failed: ${chunk.reason.failure.message}`)
  }
  return answer
}
