import { existsSync } from 'node:fs'
import { randomUUID } from 'node:crypto'
import { basename, join, resolve } from 'node:path'
import { asList, asObject, asText, type Context, type Verdict } from '@dsh-hookbridge/hook-protocol'
import { dshHomeOf } from '@dsh-hookbridge/runtime'
import type { Actor } from '../actor.ts'
import { send } from '../compat.ts'
import type { Message, StepDecision } from '../dsh.ts'
import { settleBeforeRequest, startIfDue } from '../start-hooks.ts'
import { hookMessage, isTyped, textOf } from '../messages.ts'
import { findSkill } from './skills.ts'
import { announceBatch } from './tool-after.ts'
import { stageOf } from '../stage.ts'

export interface Step {
  readonly messages: readonly Message[]
  readonly step: number
  readonly signal: AbortSignal
}

const SKILL_KIND = 'skill-invocation'

/** What the hooks of one step have made of its prompts. */
class Prompts {
  readonly typed: readonly Message[]
  /** Kept from this step: blocked, or put off. */
  readonly withheld = new Set<Message>()
  readonly context = new Map<Message, readonly Context[]>()

  constructor(messages: readonly Message[]) {
    this.typed = messages.filter(isTyped)
  }

  get admitted(): Message[] {
    return this.typed.filter((prompt) => !this.withheld.has(prompt))
  }

  take(actor: Actor, prompt: Message, verdict: Verdict): void {
    actor.turn.halt ??= verdict.halt
    if (verdict.decision === 'deny' || verdict.halt !== undefined) this.withheld.add(prompt)
    else this.context.set(prompt, [...(this.context.get(prompt) ?? []), ...verdict.context])
  }
}

/** Everything that happens between two model requests. */
export async function beforeStep(
  actor: Actor,
  { messages, step, signal }: Step,
  next: () => Promise<StepDecision>,
): Promise<StepDecision> {
  const prompts = new Prompts(messages)
  // A cancel, a halt among them, ends the turn with no further event. A listener that is added twice counts once.
  signal.addEventListener('abort', actor.runLog.flush)
  if (step === 1) await openTurn(actor, signal)
  const started = await settleBeforeRequest(actor, signal)
  actor.turn.halt ??= started.halt
  await announceBatch(actor, signal)

  const opening =
    started.firstPrompt && actor.turn.halt === undefined ? [hookMessage(actor.agent.session, started.firstPrompt)] : []
  for (const prompt of prompts.typed) {
    actor.rewakes = 0
    if (opening.length > 0 && send(actor.agent, 'followup', { ...prompt, id: randomUUID() }))
      prompts.withheld.add(prompt)
    else if (actor.turn.halt === undefined)
      prompts.take(actor, prompt, await actor.judge({ kind: 'prompt', prompt: textOf(prompt.content) }, signal))
    else if (step === 1) prompts.withheld.add(prompt)
  }
  const isOver = () =>
    actor.turn.halt !== undefined ||
    (step === 1 && opening.length === 0 && prompts.typed.length > 0 && prompts.admitted.length === 0)
  if (isOver()) return reject(actor, messages, prompts, step)

  const decision = await next()
  if (decision.kind !== 'enter' || !decision.messages) {
    actor.runLog.flush()
    return decision
  }
  const unwanted = await expandSkills(actor, decision.messages, prompts, signal)
  actor.turn.halt ??= (await settleBeforeRequest(actor, signal)).halt
  if (isOver()) return reject(actor, messages, prompts, step)
  if (signal.aborted) return decision

  const withheld = new Set([...prompts.withheld, ...unwanted].map(({ id }) => id))
  const entering = decision.messages.filter(({ id }) => !withheld.has(id))
  announceInstructions(actor, entering)
  const ofPrompts = prompts.admitted
    .flatMap((prompt) => prompts.context.get(prompt) ?? [])
    .map(({ text }) => hookMessage(actor.agent.session, text))
  return { ...decision, messages: [...actor.pending.take(), ...opening, ...entering, ...ofPrompts] }
}

async function openTurn(actor: Actor, signal: AbortSignal): Promise<void> {
  const { conversation } = actor
  conversation.user.open()
  await conversation.loading
  if (actor.main === actor) {
    await conversation.hooks.refresh(stageOf(actor, signal))
    await conversation.trust.ask(signal)
    await conversation.files.update(actor.facts.cwd)
  }
  // A host that announces no start still gets its start hooks, ahead of the first request.
  actor.start ??= actor.tracker.lastTurn > 1 ? 'done' : 'startup'
  if (!signal.aborted) await startIfDue(actor, true)
}

/** A rejected step destroys what it had claimed and leaves queued prompts stranded, so both are put right. */
function reject(actor: Actor, claimed: readonly Message[], prompts: Prompts, step: number): StepDecision {
  const { agent, turn } = actor
  for (const message of claimed)
    if (!prompts.withheld.has(message)) send(agent, 'inject', { ...message, id: randomUUID() })
  if (turn.halt !== undefined) actor.halt(turn.halt)
  if (step === 1) void actor.track(agent.whenIdle().then(() => resendQueued(actor)))
  return { kind: 'reject' }
}

function resendQueued({ agent, ending }: Actor): void {
  const queued = ending ? [] : [...(agent.inbox.nextTurn ?? [])]
  for (const { id } of queued) agent.inbox.remove(id)
  for (const message of queued) send(agent, 'followup', message)
}

/** Fires the expansion hooks of typed `/skill`s and puts those skills' own hooks in force. Gives the skill texts to leave out. */
async function expandSkills(
  actor: Actor,
  messages: readonly Message[],
  prompts: Prompts,
  signal: AbortSignal,
): Promise<Message[]> {
  const unwanted: Message[] = []
  for (const message of messages.filter(({ source }) => source.kind === SKILL_KIND)) {
    const command = asText(message.source.name)
    const prompt = prompts.admitted.find(({ content }) => textOf(content).includes(`/${command}`))
    const skill = await findSkill(actor, command, signal)
    if (prompt) {
      const text = textOf(prompt.content)
      const args = text.slice(text.indexOf(`/${command}`) + command.length + 1).trim()
      prompts.take(
        actor,
        prompt,
        await actor.judge({ kind: 'prompt-expansion', prompt: text, command, args, scope: skill.scope }, signal),
      )
    }
    if (prompt ? prompts.withheld.has(prompt) : prompts.withheld.size > 0) unwanted.push(message)
    else if (skill.file) await actor.conversation.invokeSkill(skill.file, signal)
  }
  return unwanted
}

function announceInstructions(actor: Actor, messages: readonly Message[]): void {
  const checkout = actor.hooks.sets[0]?.place.checkout
  for (const { source } of messages) {
    if (source.kind !== 'agent-instructions' || !checkout) continue
    const root = existsSync(join(checkout, '.git')) ? checkout : actor.facts.cwd
    const reason = source.baseline ? (actor.compaction ? 'compact' : 'start') : 'nested'
    for (const change of asList(source.changes)
      .map(asObject)
      .filter(({ action }) => action !== 'remove')) {
      const [, userFile] = /^(?:~\/\.dsh|\$DSH_HOME)\/(.+)/.exec(asText(change.path)) ?? []
      const path = userFile ? join(dshHomeOf(process.env), userFile) : resolve(root, asText(change.path))
      const scope = userFile ? 'user' : basename(path).includes('.local.') ? 'local' : 'project'
      actor.notify({ kind: 'instructions-loaded', path, scope, reason })
    }
  }
}
