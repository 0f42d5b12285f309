import { addAbortListener } from 'node:events'
import { type Env, LIMITS } from '@dsh-hookbridge/hook-protocol'
import type { Dispatcher } from 'undici'
// Importing undici's main entry would replace the dispatcher behind the host's own `fetch`, and with it its proxy.
import request from 'undici/lib/api/api-request.js'
import EnvHttpProxyAgent from 'undici/lib/dispatcher/env-http-proxy-agent.js'
import { proxiesFor } from './proxy.ts'

export interface Post {
  readonly url: URL
  readonly headers: Record<string, string>
  readonly body: string
  readonly env: Env
  readonly signal: AbortSignal
}

/** The engine keeps the time. */
const NO_TIMEOUTS = { connectTimeout: 0, headersTimeout: 0, bodyTimeout: 0 }

/** Keeps connections alive, in one pool for each set of proxy settings. */
export class Client {
  readonly #agents = new Map<string, Dispatcher>()

  /** Only the body of a 2xx answer is read. */
  async post({ url, headers, body, env, signal }: Post): Promise<{ status: number; text: string }> {
    const options = { origin: url.origin, path: url.pathname + url.search, method: 'POST', headers, body, signal }
    const agent = this.#agentFor(url, env)
    const answer = Promise.withResolvers<Dispatcher.ResponseData>()
    // Undici notices an abort only once it has connected.
    const listener = addAbortListener(signal, answer.reject)
    request.call(agent, options).then(answer.resolve, answer.reject)
    const response = await answer.promise.finally(() => listener[Symbol.dispose]())
    const status = response.statusCode
    if (status < 300) return { status, text: await response.body.text() }
    response.body.on('error', () => {}).destroy()
    return { status, text: '' }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#agents.values()].map((agent) => agent.destroy()))
  }

  #agentFor(url: URL, env: Env): Dispatcher {
    const proxies = proxiesFor(url, env)
    const key = JSON.stringify(proxies)
    const agent =
      this.#agents.get(key) ??
      new EnvHttpProxyAgent({ ...proxies, ...NO_TIMEOUTS, maxResponseSize: LIMITS.outputBytes })
    this.#agents.set(key, agent)
    return agent
  }
}
