// Runs inside the real DSH, in place of its headless app, and prints what it measures there as one line of JSON.
import { randomUUID } from 'node:crypto'
import { readdirSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { timed } from './figures.ts'

interface Agent {
  readonly session: { append(type: string, data: object, options?: object): void }
  followup(message: object): void
  whenIdle(): Promise<void>
}

type Listener = (...args: unknown[]) => unknown

interface Context {
  readonly root: Context
  readonly events: { _hooks: Record<string, { callback: Listener }[]> }
  get(name: 'loader'): { await(): Promise<void> }
  get(name: 'agents'): { create(options: object): Promise<{ agent: Agent; dispose(): Promise<void> }> }
  get(name: 'agentDefaultModel'): { currentSelection(): object }
  get(name: 'tokenMeter'): { measure(session: object): unknown }
  get(name: 'appExit'): (code: number) => void
  plugin(plugin: object, config: object): Promise<unknown>
}

export interface Probe {
  readonly bridges: readonly string[]
  /** Times calls of this tool, with this much text, after this many log events. */
  readonly call?: { readonly name: string; readonly bytes?: number; readonly events?: number; readonly times: number }
  /** Holds this many sessions in each folder, three rounds over. */
  readonly soak?: { readonly folders: readonly string[]; readonly sessions: number; readonly prompts: number }
}

const TOOL_EVENTS = ['tools/pre-execute', 'tools/execute', 'tools/post-execute', 'tools/result']

const message = (text: string) => ({
  id: randomUUID(),
  role: 'user',
  content: [{ type: 'text', text }],
  source: { kind: 'user' },
})

function create(ctx: Context, cwd = process.cwd(), sessionId = `session-${randomUUID()}`, seed?: object[]) {
  return ctx
    .get('agents')
    .create({ sessionId, seed, meta: { cwd }, agentOptions: ctx.get('agentDefaultModel').currentSelection() })
}

/** Calls the gate's own four listeners, so that the figure holds nothing of DSH's pipeline or of a tool. */
async function timeCalls(ctx: Context, { name, bytes = 10, events = 0, times }: NonNullable<Probe['call']>) {
  // One event in a hundred is a message: most of a real log is streamed chunks and bookkeeping.
  const seed = Array.from({ length: events }, (_, seq) =>
    seq % 100
      ? { type: 'plan/mode', seq, time: 1, data: { active: false } }
      : { type: 'user/message', seq, time: 1, data: message(`event ${seq}`), surfaceOp: 'append' },
  )
  const { agent } = await create(ctx, undefined, undefined, events > 0 ? seed : undefined)
  const { session } = agent
  // As in a real turn: runs are logged, and DSH's token meter follows the log.
  ctx.get('tokenMeter').measure(session)
  session.append('turn/start', { turn: 1 })
  const [before, around, after, done] = TOOL_EVENTS.map((event) => ctx.events._hooks[event]?.[0]?.callback)
  const args = { file_path: 'a.txt', content: 'x'.repeat(bytes) }
  const result = { isError: false, value: { before: null }, content: [{ type: 'text', text: 'done' }] }
  const { signal } = new AbortController()
  async function call(): Promise<void> {
    const exec = { callId: 'call', name, arguments: args, agent, signal }
    await before?.(exec, async () => ({ kind: 'allow' }))
    await around?.(exec, async () => result)
    await after?.(exec, result, async () => ({ kind: 'accept' }))
    done?.(exec, result)
  }
  const grow = () => events > 0 && session.append('user/message', message('one more'), { surfaceOp: 'append' })
  const firstMs = await timed(1, call)
  const { agent: second } = await create(ctx)
  const secondMs = await timed(1, async () =>
    before?.({ callId: 'call', name, arguments: args, agent: second, signal }, async () => ({ kind: 'allow' })),
  )
  return { firstMs, secondMs, callMs: await timed(times, call, grow) }
}

async function soak(ctx: Context, { folders, sessions, prompts }: NonNullable<Probe['soak']>) {
  async function converse(cwd: string): Promise<void> {
    const id = `session-${randomUUID()}`
    const handle = await create(ctx, cwd, id)
    for (let index = 0; index < prompts; index++) {
      handle.agent.followup(message(`${id} ${index}`))
      await handle.agent.whenIdle()
    }
    await handle.dispose()
  }
  async function round(count: number) {
    await Promise.all(folders.flatMap((cwd) => Array.from({ length: count }, () => converse(cwd))))
    await sleep(3000)
    globalThis.gc?.()
    return { heapMB: process.memoryUsage().heapUsed / 2 ** 20, descriptors: readdirSync('/proc/self/fd').length }
  }
  return { warm: await round(1), first: await round(sessions), second: await round(sessions) }
}

export function apply(ctx: Context, probe: Probe): void {
  async function measure() {
    await ctx.get('loader').await()
    const loadMs = await timed(1, async () => {
      for (const plugin of await Promise.all(probe.bridges.map((bridge) => import(bridge))))
        await ctx.plugin(plugin, { trust: probe.soak ? 'all' : 'ask' })
    })
    return {
      loadMs,
      ...(probe.call && (await timeCalls(ctx, probe.call))),
      ...(probe.soak && (await soak(ctx, probe.soak))),
    }
  }
  measure()
    .then((figures) => console.log(JSON.stringify(figures)), console.error)
    .finally(() => ctx.get('appExit')(0))
    .catch(console.error)
}
