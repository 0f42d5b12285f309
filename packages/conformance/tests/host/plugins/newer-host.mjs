// Mounts a bridge on the real DSH as newer lines would show themselves to it. Each old form is taken away, not only joined
// by the new one, so a bridge that still relies on it fails.
import { appendFileSync } from 'node:fs'

const FORMAT = 4

export async function apply(ctx, { bridge, config, log, without = [] }) {
  const views = new WeakMap()
  const originals = new WeakMap()
  const note = (what) => appendFileSync(log, `${what}\n`)
  const real = (value) => originals.get(value) ?? value

  /** `target` with some members replaced. One given as undefined is gone. */
  function view(target, changes) {
    if (!target) return target
    if (!views.has(target)) {
      const replaced = changes()
      const proxy = new Proxy(
        {},
        {
          get(_, key) {
            const value = key in replaced ? replaced[key] : target[key]
            return typeof value === 'function' && !(key in replaced)
              ? (...args) => value.apply(target, args.map(real))
              : value
          },
          has: (_, key) => (key in replaced ? replaced[key] !== undefined : key in target),
          set: (_, key, value) => Reflect.set(target, key, value),
        },
      )
      views.set(target, proxy)
      originals.set(proxy, target)
    }
    return views.get(target)
  }

  function asToolMessage(message) {
    const [block] = message.content
    return block?.type === 'tool-result'
      ? { ...message, role: 'tool', toolCallId: block.toolCallId, isError: block.isError, content: block.content }
      : message
  }
  const asOldMessage = (message) =>
    message.role === 'tool'
      ? {
          ...message,
          role: 'user',
          content: [{ type: 'tool-result', toolCallId: message.toolCallId, content: message.content }],
        }
      : message
  const asNewEvent = (event) =>
    event.type === 'tool/result'
      ? { ...event, data: { ...event.data, message: asToolMessage(event.data.message) } }
      : event

  const sessionView = (session) =>
    view(session, () => ({
      header: { ...session.header, version: FORMAT },
      events: undefined,
      snapshotEvents: () => session.events.map(asNewEvent),
      eventAt: (seq) => asNewEvent(session.events[seq]),
      deriveMessages: () => session.deriveMessages().map(asToolMessage),
      toolHistory: () => ['history'],
    }))

  const agentView = (agent) =>
    view(agent, () => ({
      session: sessionView(agent.session),
      ...Object.fromEntries(without.map((name) => [name, undefined])),
    }))

  const cwds = new WeakMap()
  const services = {
    agents: (agents) => ({ get: (id) => agentView(agents.get(id)) }),
    approval: (approval) => ({ config: approval.config, overrideOf: (session) => approval.overrideOf(real(session)) }),
    sandboxPolicy: (policy) => ({
      resolve: (request) => policy.resolve({ ...request, session: real(request.session) }),
    }),
    tools: (tools) => ({ get: (name, agent) => tools.get(name, real(agent)) }),
    llm: (llm) => ({
      stream({ toolHistory, ...request }) {
        note(`toolHistory ${JSON.stringify(toolHistory)}`)
        return llm.stream({ ...request, messages: request.messages.map(asOldMessage) })
      },
    }),
    shell: (shell) => ({
      sandboxMode: shell.sandboxMode,
      resolve: (request) => shell.resolve(request),
      async execute(spec) {
        note('shell.execute')
        return { result: () => shell.run(spec) }
      },
    }),
    subagents: (subagents) => ({
      startActivation({ provider, label, signal, delivery, request: { parent, agentOptions, ...request } }) {
        note(`startActivation ${delivery}`)
        // Private options are not known to survive there.
        const { provider: route, model } = agentOptions
        return subagents.start(provider, {
          ...request,
          label,
          signal,
          parent: real(parent),
          agentOptions: { provider: route, model },
        })
      },
    }),
    workingDirectory: () => ({ get: (session) => cwds.get(real(session)) ?? session.header.cwd }),
  }

  const reshape = (argument) => {
    if (!argument?.agent) return argument
    return 'callId' in argument && 'name' in argument
      ? view(argument, () => ({ agent: agentView(argument.agent) }))
      : { ...argument, agent: agentView(argument.agent) }
  }

  const { root } = ctx
  const facade = {
    get root() {
      return facade
    },
    get: (name) => (services[name] ? services[name](root.get(name)) : root.get(name)),
    effect: (start) => ctx.effect(start),
    inject: (names, start) => root.inject(names, start),
    on(event, listener, options) {
      if (event === 'agent/session-start') return () => {}
      if (event !== 'session/event') {
        return root.on(
          event === 'agent/created' ? 'agent/session-start' : event,
          (first, ...rest) => listener(reshape(first), ...rest),
          options,
        )
      }
      return root.on(event, (session, logged) => {
        if (logged.type !== 'assistant/chunk') listener(sessionView(session), asNewEvent(logged))
        // A call described as "enter FOLDER" stands in for the newer tool that moves a session.
        const cwd = logged.type === 'tool/call' && /"description":"enter (.+?)"/.exec(logged.data.arguments)?.[1]
        if (!cwd) return
        listener(sessionView(session), {
          type: 'working-directory/change',
          time: logged.time,
          data: { cwd: cwds.set(session, cwd).get(session) },
        })
      })
    },
  }
  ;(await import(bridge)).apply(facade, config)
}
