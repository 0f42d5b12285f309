// Gives the headless app two things that only the web app has: it carries on the latest stored conversation, if there
// is one, and runs a prompt that names one of DSH's commands (`/compact`) as that command.

interface Agent {
  session: unknown
  whenIdle(): Promise<void>
}

interface AgentOptions {
  agentOptions: unknown
  setup: unknown
}

/** The part of DSH that this plugin touches. */
interface Context {
  agents: {
    create?(options: AgentOptions): Promise<{ agent: Agent }>
    resume(options: AgentOptions & { resumeSessionId: string }): Promise<{ agent: Agent }>
  }
  commands: {
    execute(
      agent: Agent,
      line: string,
      images: [],
      signal: AbortSignal,
    ): Promise<{ result: { text?: string } } | undefined>
  }
  headlessStartup: { task: string }
  sessionPersistence: { list(): Promise<{ id: string; createdAt: number; parentSession?: string }[]> }
  sessions: { flush(session: unknown): Promise<void> }
  get(name: 'appExit'): (code: number) => void
}

export default {
  name: 'conversation',
  inject: ['agents', 'commands', 'headlessStartup', 'sessionPersistence', 'sessions'],
  async apply(ctx: Context): Promise<void> {
    const stored = await ctx.sessionPersistence.list()
    const latest = stored.toSorted((a, b) => b.createdAt - a.createdAt).find((header) => !header.parentSession)
    if (!latest) return
    ctx.agents.create = async function ({ agentOptions, setup }) {
      delete ctx.agents.create
      const handle = await this.resume({ resumeSessionId: latest.id, agentOptions, setup })
      await handle.agent.whenIdle()
      const command = await ctx.commands.execute(
        handle.agent,
        ctx.headlessStartup.task,
        [],
        new AbortController().signal,
      )
      if (!command) return handle
      console.log(command.result.text)
      await ctx.sessions.flush(handle.agent.session)
      ctx.get('appExit')(0)
      return new Promise(() => {}) // The app must not go on to send the command to the model.
    }
  },
}
