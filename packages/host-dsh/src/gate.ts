import { isDeepStrictEqual } from 'node:util'
import { type Bridge, DEFAULT_CONFIG, sessionsDirOf, stateDirOf } from '@dsh-hookbridge/runtime'
import { removeOldFiles } from '@dsh-hookbridge/state-files'
import type { Actor } from './actor.ts'
import { Actors, unsupportedHost } from './actors.ts'
import { missingServices } from './compat.ts'
import type { Host, Session } from './dsh.ts'
import { hooksCommand } from './hooks-command.ts'
import { listen } from './listeners/index.ts'
import { printNotice } from './user-channel.ts'
import { stageOf } from './stage.ts'

export interface Member {
  readonly bridge: Bridge
  /** It gives way to a bridge of the same dialect that was mounted on its own. */
  readonly bundled: boolean
}

const POLL_MS = 1000
const DAY_MS = 24 * 60 * 60 * 1000
const SESSION_FILES = { maxAgeMs: 30 * DAY_MS, maxBytes: 1024 ** 3 }

function cleanUp(): void {
  removeOldFiles(sessionsDirOf(stateDirOf(process.env)), SESSION_FILES).catch(() => {})
}

/** The one attachment to a DSH process, which every bridge in it joins. */
export class Gate {
  readonly #host: Host
  readonly #members: Member[] = []
  readonly #warnings = new Set<string>()
  readonly #actors: Actors
  readonly #detach: (() => unknown)[]
  readonly #refreshing = new WeakSet<Actor>()
  #shutdown: Promise<void> | undefined
  isClosed = false

  /** `host` is the root context: the gate has to outlive whichever bridge made it. */
  constructor(host: Host, skills: WeakMap<Session, Set<string>>) {
    this.#host = host
    this.#actors = new Actors(host, { bridges: () => this.#bridges, warnings: () => [...this.#warnings], skills })
    const timers = [setInterval(() => this.#poll(), POLL_MS).unref(), setInterval(cleanUp, DAY_MS).unref()]
    const command = host.inject(['commands'], (scope) => {
      try {
        scope.get('commands')?.register(hooksCommand(this.#actors))
      } catch {
        this.warn(
          '/hooks belongs to another plugin. If that is another hook bridge, every hook runs twice: remove one of them.',
        )
      }
    })
    this.#detach = [
      ...listen(host, this.#actors),
      // Only an exit disposes the root while the gate is open, which tells it apart from a reload.
      host.effect(() => () => (this.isClosed ? undefined : (this.#shutdown ??= this.#actors.end(true)))),
      () => command.dispose(),
      () => timers.forEach(clearInterval),
    ]
    void this.#checkHost().then(cleanUp)
  }

  warn(text: string): void {
    if (!this.#warnings.has(text)) printNotice(text)
    this.#warnings.add(text)
  }

  /** Gives the function by which the bridge leaves. */
  join(member: Member): () => Promise<void> {
    this.#members.push(member)
    this.#regroup()
    this.#actors.adoptLive()
    for (const problem of member.bridge.configProblems)
      this.warn(`The config of the ${member.bridge.dialect.title} bridge: ${problem}`)
    return () => this.#leave(member)
  }

  /** One for each dialect. */
  get #bridges(): Bridge[] {
    const enabled = this.#members.filter(({ bridge }) => bridge.config.enabled)
    return [...Map.groupBy(enabled, ({ bridge }) => bridge.dialect.name).values()].flatMap(
      (twins) => (twins.find(({ bundled }) => !bundled) ?? twins[0])?.bridge ?? [],
    )
  }

  #regroup(): void {
    const bridges = this.#bridges
    for (const { conversation } of this.#actors.main) conversation.use(bridges)
    for (const { bridge } of this.#members) {
      const used = bridges.find(({ dialect }) => dialect.name === bridge.dialect.name)
      if (
        !used ||
        !bridge.config.enabled ||
        [used.config, DEFAULT_CONFIG].some((config) => isDeepStrictEqual(config, bridge.config))
      )
        continue
      this.warn(
        `The ${bridge.dialect.title} bridge is mounted twice with different configs. It runs once, and one config is ignored: keep one row.`,
      )
    }
  }

  async #leave(member: Member): Promise<void> {
    await this.#shutdown
    // It stays a member while its runs end, so that a call which its guards would have seen is denied and not let through.
    await member.bridge.dispose()
    this.#members.splice(this.#members.indexOf(member), 1)
    if (this.#members.length > 0) return this.#shutdown ?? this.#regroup()
    this.isClosed = true
    await this.#actors.end(false)
    await Promise.allSettled(this.#detach.map(async (detach) => detach()))
  }

  /** Edits are picked up here and at each turn's start, so that no tool call has to look at the disk. */
  #poll(): void {
    for (const actor of this.#actors.main) {
      const { conversation, hooks } = actor
      const isWatched =
        actor.tracker.turn !== undefined ||
        hooks.hears('config-change') ||
        this.#actors.all.some((other) => other.main === actor && other.tracker.turn !== undefined)
      if (!isWatched || actor.ending || this.#refreshing.has(actor)) continue
      this.#refreshing.add(actor)
      const refreshed = hooks.refresh(stageOf(actor)).then(async () => {
        if (!conversation.trust.isAsking) hooks.tellWhatIsHeld()
        await conversation.files.update(actor.facts.cwd)
      })
      void actor.track(refreshed).finally(() => this.#refreshing.delete(actor))
    }
  }

  async #checkHost(): Promise<void> {
    const loader = this.#host.get('loader')
    await loader?.await().catch(() => {})
    const missing = loader && !this.isClosed && !this.#shutdown ? missingServices(this.#host) : []
    if (missing.length > 0) this.warn(unsupportedHost(missing))
  }
}
