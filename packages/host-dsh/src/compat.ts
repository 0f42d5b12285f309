// Every difference between DSH lines is here, found by feature and never by version number.
import type { Permissions } from '@dsh-hookbridge/hook-protocol'
import type {
  Agent,
  Block,
  Host,
  Message,
  Route,
  Services,
  Session,
  SessionEvent,
  ShellResult,
  SubagentRun,
} from './dsh.ts'

const PLUGIN = 'hookbridge'
const FIRST_FORMAT_WITH_OWN_KINDS = 4

/** Older lines announce a start, with its `source`, on the first; newer ones on the second. */
export const START_EVENTS = ['agent/session-start', 'agent/created'] as const

/** A copy of the whole log, so never for a hot path. */
export const eventsOf = (session: Session): readonly SessionEvent[] =>
  session.snapshotEvents?.() ?? session.events ?? []

/** Each log format refuses the other's form, and a session that holds the wrong one no longer opens. */
export function ownSource({ header }: Session): Message['source'] {
  return (header.version ?? 0) >= FIRST_FORMAT_WITH_OWN_KINDS
    ? { kind: `plugin:${PLUGIN}` }
    : { kind: 'plugin', plugin: PLUGIN }
}

export const isOwn = ({ source }: Message): boolean => source.kind === `plugin:${PLUGIN}` || source.plugin === PLUGIN

/** A tool's result is a block of a user message on older lines, and a message of its own on newer ones. */
export function toolResultIn(
  message: Message,
): { callId: string; content: readonly Block[]; isError: boolean } | undefined {
  const holder = message.role === 'tool' ? message : message.content.find(({ type }) => type === 'tool-result')
  return holder && { callId: holder.toolCallId ?? '', content: holder.content ?? [], isError: holder.isError === true }
}

export const cwdOf = (host: Host, session: Session): string =>
  host.get('workingDirectory')?.get(session) ?? session.header.cwd ?? process.cwd()

export function policiesOf(host: Host, session: Session): Omit<Permissions, 'planning'> {
  const approval = host.get('approval')
  return {
    sandbox: host.get('sandboxPolicy')?.resolve({ session }).mode ?? 'danger-full-access',
    asks: (approval?.overrideOf?.(session) ?? approval?.config?.policy) !== 'never',
  }
}

/** All that goes ahead of the messages in the session's own requests. */
export function requestPrefix(session: Session): object {
  const { system, tools } = session.requestHeader() ?? {}
  return {
    ...(system !== undefined && { system }),
    ...(tools !== undefined && { tools }),
    ...(session.toolHistory && { toolHistory: session.toolHistory() }),
  }
}

export async function runShell(shell: Services['shell'], request: object): Promise<ShellResult> {
  const spec = shell.resolve(request)
  if (shell.execute) return (await shell.execute(spec)).result()
  if (shell.run) return shell.run(spec)
  throw new Error("this DSH's shell has neither execute nor run")
}

export async function startSubagent(
  subagents: Services['subagents'],
  label: string,
  signal: AbortSignal,
  request: object,
): Promise<SubagentRun> {
  // The first lines with activations take the request nested, and later ones take it flat.
  if (subagents.startActivation)
    return subagents.startActivation({ provider: 'spawn', label, signal, delivery: 'caller', request, ...request })
  if (subagents.start) return subagents.start('spawn', { label, signal, ...request })
  throw new Error('this DSH has no way to start a subagent')
}

/** Gives the route for this request, or nothing where the host has already fixed it and only the next can be changed. */
export function keepRoute(agent: Agent, old: Route): Route | undefined {
  if (!agent.model) return old
  agent.model.select({
    provider: old.provider,
    model: old.model,
    ...(old.reasoningEffort && { reasoningEffort: old.reasoningEffort }),
  })
  return undefined
}

/** Gives whether the message was taken. Newer lines throw once the agent is closing. */
export function send(agent: Agent, how: 'steer' | 'inject' | 'followup', message: Message): boolean {
  try {
    agent[how](message)
    return true
  } catch {
    return false
  }
}

export function missingServices(host: Host): string[] {
  const tools = host.get('tools')
  return [
    ...(host.get('agents') ? [] : ['the agents service']),
    ...(typeof tools?.get === 'function' ? [] : ['the tools service']),
  ]
}

export function missingAbilities(agent: Agent): string[] {
  const lacking = <Owner extends object>(name: string, owner: Owner, methods: (keyof Owner & string)[]) =>
    methods.filter((method) => typeof owner[method] !== 'function').map((method) => `${name}.${method}`)
  const { session } = agent
  return [
    ...lacking('agent', agent, ['steer', 'inject', 'followup', 'cancel', 'whenIdle']),
    ...lacking('session', session, ['append', 'deriveMessages', 'requestHeader']),
    ...(session.snapshotEvents || 'events' in session ? [] : ['a way to read the session log']),
  ]
}
