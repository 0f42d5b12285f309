import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import type { HttpHandler, Job } from '@dsh-hookbridge/hook-protocol'
import { describe, expect, it, onTestFinished } from 'vitest'
import { allowsUrl } from '../src/allowlist.ts'
import { httpExecutor } from '../src/index.ts'

const failure = (part: string) => ({ status: 'failed', problem: expect.stringContaining(part) })

async function setUp(answer: (response: ServerResponse) => unknown = (response) => response.end()) {
  const requests: (Pick<IncomingMessage, 'method' | 'url' | 'headers'> & { body: string })[] = []
  const server = createServer(async (request, response) => {
    requests.push({ method: request.method, url: request.url, headers: request.headers, body: await text(request) })
    answer(response)
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  const executor = httpExecutor()
  onTestFinished(async () => {
    await executor.dispose?.()
    server.close().closeAllConnections()
  })
  const run = (handler: Partial<HttpHandler> = {}, more: Partial<Job<HttpHandler>> = {}) =>
    executor.run({
      handler: { type: 'http', url: `${origin}/hook?a=1`, ...handler },
      cwd: '/',
      env: {},
      process: { shell: 'sh', termGraceMs: 0, firstLineDetaches: false, backgroundAtOnce: 1 },
      payload: { a: '中' },
      payloadText: '{"a":"中"}',
      allowlists: {},
      host: {},
      timeoutMs: 30_000,
      signal: new AbortController().signal,
      detach() {},
      ...more,
    })
  return { server, origin, requests, executor, run }
}

describe('an HTTP hook', () => {
  it("leaves the dispatcher of the host's fetch alone", async () => {
    const dispatchers = () => [1, 2].map((n) => Reflect.get(globalThis, Symbol.for(`undici.globalDispatcher.${n}`)))
    const { run } = await setUp()
    const before = dispatchers()
    await run()
    expect(dispatchers().every((dispatcher, index) => dispatcher === before[index])).toBe(true)
  })

  it.each(['{"decision":"block"}', ''])('posts the payload and takes %j as output', async (stdout) => {
    const { run, requests } = await setUp((response) => response.end(stdout))
    expect(await run()).toEqual({ status: 'exited', code: 0, stdout, stderr: '' })
    expect(requests).toMatchObject([
      { method: 'POST', url: '/hook?a=1', body: '{"a":"中"}', headers: { 'content-type': 'application/json' } },
    ])
  })

  it('keeps its connection', async () => {
    const { run, server } = await setUp()
    let connections = 0
    server.on('connection', () => connections++)
    for (let turn = 0; turn < 10; turn++) await run()
    expect(connections).toBeLessThan(3)
  })

  it.each([
    [200, 'plain', 'not a JSON object'],
    [200, '[]', 'not a JSON object'],
    [307, '{}', 'redirects are not followed'],
    [500, '{}', 'status 500'],
  ])('fails on status %i with the body %s', async (status, body, problem) => {
    const { run, requests } = await setUp((response) => response.writeHead(status, { location: '/next' }).end(body))
    expect(await run()).toEqual(failure(problem))
    expect(requests).toHaveLength(1)
  })

  it('stops reading a body past the limit', async () => {
    const { run } = await setUp((response) => {
      const pour = () => response.write(Buffer.alloc(1 << 20, ' '))
      response.on('drain', pour)
      pour()
    })
    expect(await run()).toEqual(failure('more than 32 MB'))
  })

  it.each(['', '{'])('ends when cancelled after %j of the body', async (start) => {
    const stopper = new AbortController()
    const { run } = await setUp((response) => (start ? response.write(start, () => stopper.abort()) : stopper.abort()))
    expect(await run({}, { signal: stopper.signal })).toEqual({ status: 'cancelled' })
  })

  it('ends when the executor is disposed', async () => {
    const { run, executor } = await setUp(() => executor.dispose?.())
    expect(await run()).toEqual({ status: 'cancelled' })
  })

  it('keeps credentials out of its problems', async () => {
    const { run, origin } = await setUp((response) => response.destroy())
    const results = [
      await run({ url: `${origin.replace('//', '//me:secret@')}/secret?secret` }),
      await run({ url: 'secret' }),
      await run({ headers: { 'bad name': 'secret' } }),
    ]
    expect(results).toEqual([failure(origin), failure('url'), failure('header')])
    expect(JSON.stringify(results)).not.toContain('secret')
  })

  it('sends nothing to a URL that is not listed', async () => {
    const { run, requests, origin } = await setUp()
    expect(await run({}, { allowlists: { httpUrls: [] } })).toEqual(failure('allowedHttpHookUrls'))
    expect(requests).toEqual([])
    expect(await run({}, { allowlists: { httpUrls: [`${origin}/*`] } })).toMatchObject({ code: 0 })
  })

  it("uses the hook's proxy, but not for loopback", async () => {
    const [target, proxy] = [await setUp(), await setUp()]
    const env = { HTTP_PROXY: proxy.origin.replace('http://', '') }
    await target.run({}, { env })
    await target.run({ url: 'http://hooks.invalid/x' }, { env })
    expect([target.requests, proxy.requests]).toMatchObject([
      [{ url: '/hook?a=1' }],
      [{ url: 'http://hooks.invalid/x' }],
    ])
  })
})

describe('headers', () => {
  it('get only the variables that both lists allow', async () => {
    const { run, requests } = await setUp()
    const handler = { headers: { X: '$A ${A} [$B] [$C]' }, allowedEnvVars: ['A', 'B'] }
    await run(handler, { env: { A: '$C', B: 'b', C: 'c' }, allowlists: { httpEnvVars: ['A', 'C'] } })
    expect(requests[0]?.headers.x).toBe('$C $C [] []')
  })

  it('stay one line, in UTF-8', async () => {
    const { run, requests } = await setUp()
    await run({ headers: { X: '$A' }, allowedEnvVars: ['A'] }, { env: { A: '中😀\r\nY: 1\0' } })
    expect(Buffer.from(String(requests[0]?.headers.x), 'latin1').toString()).toBe('中😀Y: 1')
  })

  it("carry the URL's user and password", async () => {
    const { run, requests, origin } = await setUp()
    await run({ url: origin.replace('//', '//me:p%40ss@') })
    expect(requests[0]?.headers.authorization).toBe(`Basic ${btoa('me:p@ss')}`)
  })
})

it.each([
  ['*', 'https://a.test/x', true],
  ['https://a.test', 'https://a.test', true],
  ['https://a.test', 'https://a.test/x', false],
  ['http://localhost:*', 'http://localhost:81/x', true],
  ['https://A.test:443/中/*', 'https://a.test/中/x', true],
  ['https://*.a.test/*', 'https://b.a.test/x', true],
  ['https://*.a.test/*', 'https://b.test/.a.test/', false],
  ['http://localhost:*', 'http://localhost:1@b.test/', false],
  ['https://a.test/ok/*', 'https://a.test/ok/../no', false],
  [`https://a.test/${'*a'.repeat(30)}b`, `https://a.test/${'a'.repeat(60)}`, false],
])('the pattern %s on %s gives %s', (pattern, url, allowed) => {
  expect(allowsUrl(pattern, new URL(url))).toBe(allowed)
})
