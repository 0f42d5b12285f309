import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'

/** Plays the part of an app: runs `script` against a started DSH, then exits. */
export async function drive(ctx, script) {
  await ctx.get('loader').await()
  const agents = []

  async function create({ cwd = process.cwd(), seed, setup, ...meta } = {}) {
    const agentOptions = ctx.get('agentDefaultModel').currentSelection()
    const handle = await ctx
      .get('agents')
      .create({ sessionId: `session-${randomUUID()}`, meta: { cwd, ...meta }, agentOptions, seed, setup })
    agents.push(handle.agent)
    return Object.assign(handle.agent, { close: () => handle.dispose() })
  }

  function say(agent, text) {
    agent.followup({ id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source: { kind: 'user' } })
    return agent.whenIdle()
  }

  async function command(agent, line) {
    const { result } = await ctx.get('commands').execute(agent, line, [], new AbortController().signal)
    console.log(result.text)
  }

  async function waitFor(condition) {
    while (!(typeof condition === 'string' ? existsSync(condition) : condition())) await sleep(20)
  }

  try {
    await script({ create, say, command, waitFor })
    await Promise.allSettled(agents.map(async ({ session }) => ctx.get('sessions').flush(session)))
    ctx.get('appExit')(0)
  } catch (error) {
    console.error(`dsh: fatal ${error.stack}`)
    ctx.get('appExit')(1)
  }
}
