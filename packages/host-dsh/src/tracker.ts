import type { Permissions, SessionFacts } from '@dsh-hookbridge/hook-protocol'
import { uuidOf } from '@dsh-hookbridge/runtime'
import { realPath } from '@dsh-hookbridge/state-files'
import { cwdOf, eventsOf, policiesOf } from './compat.ts'
import type { Agent, Block, Host, Message, Route, SessionEvent } from './dsh.ts'
import { textOf } from './messages.ts'

/** An id as a file name. Ids that DSH makes are left as they are. */
export const safeId = (id: string): string => (/^\w[\w.-]{0,127}$/.test(id) ? id : uuidOf(id))

export const isSubagent = ({ session }: Agent): boolean => session.header.origin === 'subagent'

/** What hooks need to know of one agent's log, kept up from its events so that no call has to scan it. */
export class Tracker {
  /** The turn that is open. */
  turn: number | undefined
  lastTurn = 0
  lastMessage = ''
  /** The calls of the latest reply. */
  reply: readonly Block[] = []
  todos: unknown = []
  readonly #host: Host
  readonly #agent: Agent
  readonly #sessionId: string
  #route: Partial<Route> | undefined
  #contextWindow: number | undefined
  #planning = false
  #policies: Omit<Permissions, 'planning'> | undefined
  #facts: SessionFacts | undefined

  constructor(host: Host, agent: Agent, sessionId: string) {
    this.#host = host
    this.#agent = agent
    this.#sessionId = sessionId
    for (const event of eventsOf(agent.session)) this.track(event)
    this.#route = this.turn === undefined ? undefined : this.#route
  }

  get facts(): SessionFacts {
    const { session, options, model } = this.#agent
    if (this.#facts) return this.#facts
    const route = this.#route ?? model?.current() ?? options
    this.#policies ??= policiesOf(this.#host, session)
    return (this.#facts = {
      sessionId: this.#sessionId,
      cwd: realPath(cwdOf(this.#host, session)),
      unattended: this.#host.get('headlessStartup') !== undefined,
      turnId: this.lastTurn > 0 ? uuidOf(`${session.id}:${this.lastTurn}`) : undefined,
      model: route.model ?? 'unknown',
      effort: route.reasoningEffort,
      contextWindow: this.#contextWindow,
      permissions: { ...this.#policies, planning: this.#planning },
      subagent: isSubagent(this.#agent) ? { id: safeId(session.id) } : undefined,
    })
  }

  track({ type, data }: SessionEvent): void {
    switch (type) {
      case 'assistant/message': {
        const { content } = data.message as Message
        this.lastMessage = textOf(content)
        this.reply = content.filter((block) => block.type === 'tool-call')
        return
      }
      case 'todo/write':
        this.todos = data.todos
        return
      case 'turn/end':
        this.turn = undefined
        return
      case 'turn/start':
        this.turn = this.lastTurn = Number(data.turn)
        this.#policies = undefined
        break
      case 'request/header':
        this.#route = (data.header as { config: Route }).config
        break
      case 'request/context':
        this.#contextWindow = data.contextWindow as number | undefined
        break
      case 'plan/mode':
        this.#planning = data.active === true
        break
      case 'sandbox/mode':
      case 'approval/policy':
      case 'permission/preset':
      case 'working-directory/change':
        this.#policies = undefined
        break
      default:
        return
    }
    this.#facts = undefined
  }
}
