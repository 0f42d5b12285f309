import { once } from 'node:events'
import { createServer, type IncomingMessage } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'

export interface Answer {
  status?: number
  headers?: Record<string, string>
  body?: string
}

export interface LoopbackServer {
  url: string
  close(): void
}

/** Serves HTTP on a free loopback port. */
export async function serve(
  answer: (request: IncomingMessage, body: string) => Promise<Answer>,
): Promise<LoopbackServer> {
  const server = createServer((request, response) => {
    text(request)
      .then((body) => answer(request, body))
      .then(({ status = 200, headers, body }) => response.writeHead(status, headers).end(body))
      .catch((error: unknown) => response.writeHead(500).end(String(error)))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.closeAllConnections()
      server.close()
    },
  }
}

export function jsonAnswer(status: number, value: object): Answer {
  return { status, headers: { 'content-type': 'application/json' }, body: JSON.stringify(value) }
}

/** Server-sent events. An object with a `type` is sent under that event name. */
export function streamAnswer(events: (string | Record<string, unknown>)[]): Answer {
  const frames = events.map((event) => {
    if (typeof event === 'string') return `data: ${event}\n\n`
    return `${typeof event.type === 'string' ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`
  })
  return { headers: { 'content-type': 'text/event-stream' }, body: frames.join('') }
}

/** Sends a program's other traffic, such as a check for updates, to a loopback server that does not forward it. */
export function deadEndProxyEnv({ url }: LoopbackServer): Record<string, string> {
  return {
    HTTPS_PROXY: url,
    https_proxy: url,
    HTTP_PROXY: url,
    http_proxy: url,
    NO_PROXY: '127.0.0.1',
    no_proxy: '127.0.0.1',
  }
}
