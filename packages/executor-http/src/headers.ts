import { unescape } from 'node:querystring'
import { type HttpHandler, type Job, lookUp } from '@dsh-hookbridge/hook-protocol'

const VARIABLE = /\$\{([A-Za-z_]\w*)\}|\$([A-Za-z_]\w*)/g
const CONTROL = /[^\t -~\u0080-\uffff]/g

export function headersOf({ handler, env, allowlists }: Job<HttpHandler>, url: URL): Record<string, string> {
  const allowed = (handler.allowedEnvVars ?? []).filter((name) => allowlists.httpEnvVars?.includes(name) ?? true)
  const fill = (_text: string, braced?: string, bare?: string) => {
    const name = braced ?? bare ?? ''
    return (allowed.includes(name) && lookUp(env, name)) || ''
  }
  const declared = Object.entries(handler.headers ?? {}).map(
    ([name, value]) => [name.toLowerCase(), onTheWire(value.replace(VARIABLE, fill))] as const,
  )
  return { 'content-type': 'application/json', ...basicAuthorization(url), ...Object.fromEntries(declared) }
}

/** A header is one line of bytes, which undici takes as Latin-1: this sends the value's UTF-8. */
const onTheWire = (value: string) => Buffer.from(value.replace(CONTROL, '')).toString('latin1')

function basicAuthorization({ username, password }: URL): { authorization?: string } {
  if (!username && !password) return {}
  return { authorization: `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}` }
}
