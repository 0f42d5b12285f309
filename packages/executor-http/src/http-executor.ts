import {
  type Executor,
  type HttpHandler,
  isObject,
  LIMITS,
  lookUp,
  megabytes,
  parseJson,
  type RunResult,
} from '@dsh-hookbridge/hook-protocol'
import { allowsUrl } from './allowlist.ts'
import type { Client } from './client.ts'
import { headersOf } from './headers.ts'

const REASONS = {
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was reset',
  ENOTFOUND: 'the host was not found',
  ERR_INVALID_URL: 'a proxy variable is not a URL',
  UND_ERR_INVALID_ARG: 'a header or the proxy is not valid',
  UND_ERR_RES_EXCEEDED_MAX_SIZE: `it sent more than ${megabytes(LIMITS.outputBytes)}`,
  UND_ERR_SOCKET: 'the connection was closed',
}

const failed = (problem: string): RunResult => ({ status: 'failed', problem })

/** Problems name only the origin and an error's code: URLs, headers and error messages can all hold secrets. */
export function httpExecutor(): Executor<HttpHandler> {
  let client: Promise<Client> | undefined
  let disposed = false
  const load = () => (client ??= import('./client.ts').then(({ Client }) => new Client()))

  return {
    type: 'http',

    async run(job) {
      const { handler, allowlists, env, signal } = job
      const url = URL.parse(handler.url)
      if (!url || !/^https?:$/.test(url.protocol)) return failed('has a url that is not an http or https address')
      if (allowlists.httpUrls?.some((pattern) => allowsUrl(pattern, url)) === false) {
        return failed(`was not sent to ${url.origin}: allowedHttpHookUrls does not list its url`)
      }
      const sender = await load()
      if (disposed) return { status: 'cancelled' }
      try {
        const answer = await sender.post({ url, headers: headersOf(job, url), body: job.payloadText, env, signal })
        return resultOf(answer, url)
      } catch (error) {
        if (signal.aborted || disposed) return { status: 'cancelled' }
        const { code = 'unknown error' } = error as NodeJS.ErrnoException
        return failed(`got no usable answer from ${url.origin}: ${lookUp(REASONS, code) ?? code}`)
      }
    },

    prepare(_owner, launches) {
      // A run reports the failure to load, if there is one.
      if (launches.length > 0 && !client) setImmediate(() => void load().catch(() => {}))
    },

    async dispose() {
      disposed = true
      await (await client)?.close()
    },
  }
}

function resultOf({ status, text }: { status: number; text: string }, { origin }: URL): RunResult {
  if (status >= 400) return failed(`got status ${status} from ${origin}`)
  if (status >= 300) return failed(`got status ${status} from ${origin}, and redirects are not followed`)
  if (text.trim() && !isObject(parseJson(text).value))
    return failed(`got an answer from ${origin} that is not a JSON object`)
  return { status: 'exited', code: 0, stdout: text, stderr: '' }
}
