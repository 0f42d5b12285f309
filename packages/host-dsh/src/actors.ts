import type { Bridge } from '@dsh-hookbridge/runtime'
import { Actor } from './actor.ts'
import { missingAbilities } from './compat.ts'
import { Conversation } from './conversation.ts'
import type { Agent, Host, Session } from './dsh.ts'
import { endActor } from './end-actor.ts'
import { isJudge } from './services/agent.ts'
import { isSubagent } from './tracker.ts'

export interface ActorsOptions {
  bridges(): readonly Bridge[]
  /** What each new session's user has to hear about the set-up. */
  warnings(): readonly string[]
  readonly skills: WeakMap<Session, Set<string>>
}

/** The live agents of one DSH process. */
export class Actors {
  readonly #host: Host
  readonly #options: ActorsOptions
  readonly #byId = new Map<string, { actor: Actor; detach(): unknown }>()
  readonly #ignored = new WeakSet<Agent>()

  constructor(host: Host, options: ActorsOptions) {
    this.#host = host
    this.#options = options
  }

  get all(): Actor[] {
    return [...this.#byId.values()].map(({ actor }) => actor)
  }

  get main(): Actor[] {
    return this.all.filter((actor) => actor.main === actor)
  }

  known(sessionId: string): Actor | undefined {
    return this.#byId.get(sessionId)?.actor
  }

  of(agent: Agent | undefined): Actor | undefined {
    if (!agent) return undefined
    const known = this.known(agent.session.id)
    if (known?.agent === agent) return known
    if (this.#ignored.has(agent)) return undefined
    if (isJudge(agent)) return void this.#ignored.add(agent)
    return this.#adopt(agent)
  }

  /** After a reload: the agents that are already there. One that has had a turn has had its start hooks. */
  adoptLive(): void {
    for (const agent of this.#host.get('agents')?.list?.() ?? []) {
      const actor = this.known(agent.session.id) ? undefined : this.of(agent)
      if (actor && actor.tracker.lastTurn > 0) actor.start = 'done'
    }
  }

  /** Lets go of every agent. */
  async end(sessionsEnd: boolean): Promise<void> {
    const entries = [...this.#byId.values()]
    await Promise.all(entries.map(({ actor }) => endActor(actor, sessionsEnd)))
    await Promise.allSettled(entries.map(async (entry) => entry.detach()))
  }

  #adopt(agent: Agent): Actor {
    const { session } = agent
    const parent = isSubagent(agent)
      ? this.of(this.#host.get('agents')?.get(session.header.parentSession ?? ''))
      : undefined
    const conversation = parent?.conversation ?? this.#converse(agent)
    const actor = new Actor(this.#host, agent, conversation, parent)
    // At exit DSH announces nothing, but it does wait for the effects of an agent's own scope.
    const release = async () => {
      await endActor(actor, true)
      this.#ignored.add(agent)
      if (this.known(session.id) === actor) this.#byId.delete(session.id)
    }
    const entry = { actor, detach: (): unknown => undefined }
    this.#byId.set(session.id, entry)
    try {
      entry.detach = agent.ctx.effect(() => release)
    } catch {
      void release() // Its scope is already closing.
    }
    return actor
  }

  #converse(agent: Agent): Conversation {
    const { skills } = this.#options
    const invoked = skills.get(agent.session) ?? new Set()
    skills.set(agent.session, invoked)
    const conversation = new Conversation(this.#host, agent, {
      skills: invoked,
      onFileChange: (change) => this.known(agent.session.id)?.notify(change),
    })
    conversation.use(this.#options.bridges())
    const missing = missingAbilities(agent)
    if (missing.length > 0) conversation.hooks.notifier.tell('error', unsupportedHost(missing))
    if (!conversation.user.isHeadless)
      for (const warning of this.#options.warnings()) conversation.hooks.notifier.once('error', warning)
    return conversation
  }
}

export const unsupportedHost = (missing: readonly string[]): string =>
  `WARNING: this DSH lacks ${missing.join(', ')}. YOUR HOOKS, GUARDS INCLUDED, MAY NOT RUN OR TAKE EFFECT. Update Hookbridge, or use a DSH that it supports.`
