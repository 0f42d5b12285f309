import type { IncomingHttpHeaders } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { jsonAnswer, serve, type Answer, type LoopbackServer } from './loopback.ts'
import type { Lane, Replies, Reply } from './scenario.ts'

export interface ModelRequest<Body = unknown> {
  lane: Lane
  /** Every message, as plain text. */
  text: string
  /** The JSON that was posted. */
  body: Body
  /** When it arrived, by `performance.now()`. */
  at: number
}

export interface ModelServer<Body = unknown> extends LoopbackServer {
  /** Grows as requests arrive. */
  requests: ModelRequest<Body>[]
  /** The replies still to be played. A test may add to them. */
  due: Record<Lane, Reply[]>
}

/** What differs between the providers' APIs. */
export interface ModelApi<Body> {
  path: string
  read(body: Body, headers: IncomingHttpHeaders): { lane: Lane; text: string }
  write(reply: Reply, body: Body, lane: Lane): Answer
  /** A reply that the host needs but the script does not know of. Its request is not recorded. */
  offScript?(body: Body): Answer | undefined
}

export const DEFAULT_USAGE: NonNullable<Reply['usage']> = { input: 10, output: 10 }

/** The lane of a request, from the text of its user messages (tool results left out). */
export function laneOf(userText: string): Lane {
  // Feedback from a prompt hook quotes its prompt, as `[HOOK-PROMPT ...]: reason`, in the conversation that it judged.
  if (/(?<!\[)HOOK-PROMPT/.test(userText)) return 'hook'
  return userText.includes('SUBAGENT-TASK') ? 'subagent' : 'main'
}

/** Plays scripted replies on loopback and records what the model was sent. */
export async function serveModel<Body>(api: ModelApi<Body>, replies: Replies): Promise<ModelServer<Body>> {
  const { model = [], subagentModel = [], hookModel = [], otherModel = [] } = replies
  const due = { main: [...model], subagent: [...subagentModel], hook: [...hookModel], other: [...otherModel] }
  const requests: ModelRequest<Body>[] = []
  const server = await serve(async (request, json) => {
    const at = performance.now()
    if (request.url?.split('?')[0] !== api.path) return jsonAnswer(404, {})
    const body = JSON.parse(json) as Body
    const unscripted = api.offScript?.(body)
    if (unscripted) return unscripted

    const { lane, text } = api.read(body, request.headers)
    requests.push({ lane, text, body, at })
    const reply = due[lane].shift() ?? { text: 'done' }
    if (reply.delayMs) await sleep(reply.delayMs, undefined, { ref: false })
    if (!reply.error) return api.write(reply, body, lane)
    return jsonAnswer(reply.error, { type: 'error', error: { type: 'api_error', message: 'scripted failure' } })
  })
  return { ...server, requests, due }
}
