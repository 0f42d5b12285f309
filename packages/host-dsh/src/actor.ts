import { homedir } from 'node:os'
import { join } from 'node:path'
import {
  type Context,
  messageOf,
  NO_VERDICT,
  type Occurrence,
  type SessionFacts,
  type Verdict,
} from '@dsh-hookbridge/hook-protocol'
import { type HookSession, type HookSet, sessionFolderOf, stateDirOf } from '@dsh-hookbridge/runtime'
import type { Conversation } from './conversation.ts'
import type { Agent, Host } from './dsh.ts'
import { PendingContext } from './pending-context.ts'
import { RunLog } from './records.ts'
import { stageOf } from './stage.ts'
import type { CallState } from './tools/call-state.ts'
import type { Folders } from './tools/calls.ts'
import type { EarlyVerdict } from './tools/early-verdicts.ts'
import { safeId, Tracker } from './tracker.ts'
import { Transcripts } from './transcripts.ts'
import { TurnState } from './turn-state.ts'

const HOME = homedir()

/** One agent, main or sub, as hooks see it. */
export class Actor {
  readonly host: Host
  readonly agent: Agent
  readonly conversation: Conversation
  /** The main agent's actor. */
  readonly main: Actor
  readonly tracker: Tracker
  readonly transcripts: Transcripts
  readonly pending: PendingContext
  readonly runLog: RunLog
  /** The calls of the present reply, by id. */
  readonly calls = new Map<string, CallState>()
  readonly earlyVerdicts = new Map<string, EarlyVerdict>()
  /** Hooks that nothing waits for right now, but an exit does, briefly. */
  readonly unfinished = new Set<Promise<unknown>>()
  /** Hooks that the next request has to wait for. */
  beforeNextRequest: Promise<Verdict>[] = []
  turn = new TurnState()
  /** Its start hooks: not announced, due with this source, or done with. */
  start: Occurrence<'session-start'>['source'] | 'done' | undefined
  compaction: { trigger: 'manual' | 'auto'; summary: string; verdict?: Promise<Verdict> } | undefined
  /** Times that background hooks have brought the model back since the user last spoke. */
  rewakes = 0
  idleTimer: NodeJS.Timeout | undefined
  ending: Promise<void> | undefined

  constructor(host: Host, agent: Agent, conversation: Conversation, parent?: Actor) {
    this.host = host
    this.agent = agent
    this.conversation = conversation
    this.main = parent?.main ?? this
    this.tracker = new Tracker(host, agent, conversation.id)
    this.transcripts = new Transcripts(agent.session)
    this.runLog = new RunLog(agent.session, (error) => this.report('A hook run could not be logged', error))
    const folder = sessionFolderOf(stateDirOf(process.env), conversation.id)
    this.pending = new PendingContext(agent.session, join(folder, `pending-${safeId(agent.session.id)}.json`))
    try {
      if (this.tracker.lastTurn > 0) this.pending.load()
    } catch (error) {
      this.report('Context that hooks left for this session is lost', error)
    }
  }

  get hooks(): HookSession {
    return this.conversation.hooks
  }

  get facts(): SessionFacts {
    return this.tracker.facts
  }

  get folders(): Folders {
    return { cwd: this.facts.cwd, homeDir: HOME }
  }

  report(what: string, error: unknown): void {
    this.hooks.notifier.once('error', `${what}: ${messageOf(error)}`)
  }

  /** Runs the hooks for an occurrence. Context is the caller's to deliver. */
  async judge(
    occurrence: Occurrence,
    signal?: AbortSignal,
    call?: CallState,
    sets?: readonly HookSet[],
  ): Promise<Verdict> {
    if (this.conversation.loading) await this.conversation.loading
    if (!this.hooks.wants(occurrence, this.facts)) return NO_VERDICT
    const verdict = await this.hooks.judge(occurrence, stageOf(this, signal, call), sets)
    if (verdict.watchPaths) await this.conversation.files.update(this.facts.cwd, verdict.watchPaths)
    try {
      if (verdict.sessionTitle) this.host.get('sessionTitle')?.rename(this.agent.session, verdict.sessionTitle)
    } catch (error) {
      this.report("A hook's session title was refused", error)
    }
    return verdict
  }

  /** As `judge`, with the context sent to the next request. */
  async announce(
    occurrence: Occurrence,
    signal?: AbortSignal,
    call?: CallState,
    sets?: readonly HookSet[],
  ): Promise<Verdict> {
    const verdict = await this.judge(occurrence, signal, call, sets)
    this.keep(verdict.context)
    return verdict
  }

  /** Lets work go on unawaited, with its failure told to the user. */
  track<T>(work: Promise<T>): Promise<T | undefined> {
    const tracked = work
      .catch((error: unknown): undefined => {
        this.report('Hookbridge failed', error)
      })
      .finally(() => this.unfinished.delete(tracked))
    this.unfinished.add(tracked)
    return tracked
  }

  /** Tells hooks of something that they cannot change. */
  notify(occurrence: Occurrence): void {
    if (this.conversation.loading || this.hooks.hears(occurrence.kind)) void this.track(this.announce(occurrence))
  }

  /** Sends context to the next request, whenever that comes. */
  keep(context: readonly Context[]): void {
    if (context.length === 0) return
    this.pending.add(context)
    if (this.tracker.turn === undefined) void this.track(this.pending.store())
  }

  /** Ends the turn as a hook's doing. Queued prompts stay queued. */
  halt(reason: string): void {
    this.agent.cancel({ kind: 'hook', reason: this.hooks.notifier.redacted(reason) }, { keepInbox: true })
  }
}
