import { existsSync } from 'node:fs'
import {
  type Diagnostic,
  type Hook,
  type HookRun,
  messageOf,
  type Occurrence,
  type OccurrenceKind,
  type Verdict,
} from '@dsh-hookbridge/hook-protocol'
import { scriptsOf } from '@dsh-hookbridge/trust'
import type { HookSet } from './hook-set.ts'
import { environmentOf, launcherOf } from './lineup.ts'
import { briefHookName, callText, diagnosticText, hookName, plural, shortPath } from './reports.ts'
import { clipped, inert, oneLine, withoutSecrets } from './safe-text.ts'

/** Something for the user, never for the model. Its text is safe to print and to log. */
export interface Notice {
  readonly level: 'info' | 'error'
  readonly text: string
  /** The gist, for a host that shows one short line until the user opens it. */
  readonly headline?: string
}

export interface NotifierOptions {
  tell(notice: Notice): void
  /** How the user runs the command-line tool. */
  cli?(): string
  /** What the user types in the host itself to trust and disable hooks, where they can. */
  readonly hostCommand?: string
}

const LONGEST_NOTICE = 4000
const LONGEST_HEADLINE = 200
const LONGEST_QUOTE_IN_HEADLINE = 32
const MOST_LISTED = 10

const BLOCKS: Partial<Record<OccurrenceKind, string>> = {
  prompt: 'blocked the prompt',
  'prompt-expansion': 'blocked the prompt',
  'tool-after': 'objected to the result of',
  stop: 'sent the model back to work',
  'subagent-stop': 'sent the subagent back to work',
  'compact-before': 'blocked the compaction',
  'model-switch-before': 'blocked the change of model',
  'config-change': 'refused a change of settings',
  'task-created': 'refused a new task',
  'task-completed': 'kept a task open',
}

const listed = (lines: readonly string[]) =>
  [...lines.slice(0, MOST_LISTED), ...(lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : [])]
    .map((line) => `\n  ${line}`)
    .join('')

/** Decides what one session's user is told, and how often. */
export class Notifier {
  readonly #options: NotifierOptions
  readonly #sets: () => readonly HookSet[]
  readonly #told = new Set<string>()

  constructor(options: NotifierOptions, sets: () => readonly HookSet[]) {
    this.#options = options
    this.#sets = sets
  }

  get cli(): string {
    return this.#options.cli?.() ?? 'hookbridge'
  }

  /** `text` without the secrets of any hook's environment. */
  redacted(text: string): string {
    return this.#sets().reduce(
      (rest, { bridge, lineup }) => withoutSecrets(rest, environmentOf(bridge, lineup.env)),
      text,
    )
  }

  tell(level: Notice['level'], text: string, headline?: string): void {
    this.#options.tell({
      level,
      text: this.#safe(text, LONGEST_NOTICE),
      ...(headline && { headline: this.#safe(headline, LONGEST_HEADLINE).replace(/\s+/g, ' ') }),
    })
  }

  /** Tells nothing if this session has been told of `key`. */
  once(level: Notice['level'], text: string, key = text, headline?: string): void {
    if (this.#told.has(key)) return
    this.#told.add(key)
    this.tell(level, text, headline)
  }

  howToTrust({ place }: HookSet, skillFile?: string): string {
    if (this.#options.hostCommand) return `To review and trust it, type \`${this.#options.hostCommand} trust\`.`
    return `To review and trust it, run \`${this.cli} trust${skillFile ? ` --skill ${JSON.stringify(skillFile)}` : ''}\` in ${oneLine(place.cwd)}`
  }

  cannotWrite(error: unknown): void {
    this.once('error', `A file that hooks rely on could not be written: ${messageOf(error)}`, 'cannot-write')
  }

  /** What is wrong with a lineup's files and hooks. */
  faultsOf({ bridge, lineup, place }: HookSet): void {
    const { title } = bridge.dialect
    const fresh = (lines: string[]) => lines.filter((line) => !this.#told.has(line) && this.#told.add(line))
    const errors = fresh(
      lineup.diagnostics.filter(({ severity }: Diagnostic) => severity === 'error').map(diagnosticText),
    )
    const unsupported = fresh(
      [...lineup.idle].flatMap(([hook, { state, why }]) =>
        state === 'unsupported' ? `${oneLine(hook.origin.file)}: ${hookName(hook)}: ${why}` : [],
      ),
    )

    const first = lineup.diagnostics.find((diagnostic) => diagnosticText(diagnostic) === errors[0])
    if (first) {
      const gist = diagnosticText({ ...first, file: first.file && shortPath(first.file, place) })
      this.tell('error', `Some ${title} hooks could not be loaded:${listed(errors)}`, `Not loaded: ${gist}`)
    }
    if (unsupported.length > 0)
      this.tell('error', `${plural(unsupported.length, `${title} hook`)} will not run:${listed(unsupported)}`)
    for (const fault of lineup.admission.faults) this.once('error', `Trust: ${fault}`)
    if (bridge.history.fault)
      this.once('error', `The run history could not be written: ${bridge.history.fault}`, 'history')
  }

  /** What is waiting for the user's answer. */
  heldIn(set: HookSet): void {
    const { title } = set.bridge.dialect
    const { reviews, held } = set.lineup.admission
    for (const { about, changed, added, files, settings, key, skillFile } of reviews) {
      const count = added.length > 0 ? plural(added.length, `${title} hook`) : `${title} settings`
      const lead = changed
        ? `${about === 'project' ? `This project's ${title} hooks have` : `${title} hook files in this workspace have`} changed since they were trusted. The last trusted ones stay in force.`
        : `Held, not running: ${count} ${about === 'user' ? `of yours that ${title} has not approved` : 'that came with this project'}.`
      const lines = [
        ...added.map((hook) => `${hookName(hook)} in ${oneLine(hook.origin.file)}`),
        ...settings.map((setting) => oneLine(`${setting.key} in ${setting.file}`)),
        ...(changed ? files.map(oneLine) : []),
      ]
      const gist = changed ? `A change to ${title} hooks is not trusted` : `Held, not running: ${count}`
      const way = this.howToTrust(set, skillFile)
      this.once('error', `${lead}${listed(lines)}\n${way}`, key, `${gist}. ${way}`)
    }
    const refused =
      set.bridge.config.trust === 'user' ? held.filter(({ origin }) => origin.scope === 'project').length : 0
    if (refused > 0)
      this.once(
        'info',
        `Held, not running: ${plural(refused, `${title} hook`)} of this project, because trust is "user".`,
      )
  }

  slowMatcher(hook: Hook, problem: string): void {
    this.once('error', `${oneLine(hook.origin.file)}: ${hookName(hook)}: ${problem}`)
  }

  ran({ hook, result, outcome }: HookRun, occurrence: Occurrence, set: HookSet): void {
    const quote = (text: string) => this.#safe(text, LONGEST_QUOTE_IN_HEADLINE)
    const call = () => ('call' in occurrence ? ` ${callText(occurrence.call)}` : '')
    const tell = (level: Notice['level'], deed: string, gist = deed) =>
      this.tell(level, `${hookName(hook)} ${deed}`, `${briefHookName(hook)} ${gist}`)
    const once = (level: Notice['level'], kind: string, deed: string, gist = deed) =>
      this.once(level, `${hookName(hook)} ${deed}`, `${kind} ${hook.id}`, `${briefHookName(hook)} ${gist}`)
    const { decision, halt, problem, reason, userMessage } = outcome
    if (userMessage) tell('info', `says: ${userMessage}`)
    if (halt !== undefined) tell('error', `ended the turn: ${halt}`)
    else if (decision === 'deny') {
      const hint =
        result.status === 'exited' && result.code === 2 ? this.#missingScriptHint(hook, result.stderr, set) : ''
      const blocked = BLOCKS[occurrence.kind] ?? 'blocked'
      const what = 'call' in occurrence ? ` ${callText(occurrence.call, quote)}` : ''
      tell('error', `${blocked}${call()}: ${reason}${hint}`, `${blocked}${what}: ${reason}`)
    } else if (outcome.call) {
      const final = callText(outcome.call)
      once('info', 'rewrite', `rewrote${call()} to ${final}`, `rewrote the call to ${final}`)
    }
    if (outcome.result) once('info', 'output', `replaced the output of${call()}`)
    if (outcome.wakes) tell('info', 'brought the model back, from the background.')
    if (result.status === 'exited' && result.warning)
      this.once('error', `${hookName(hook)}: ${result.warning}`, `warning ${hook.id}`)
    if (problem && !(halt ?? reason)?.includes(problem)) once('error', `problem ${problem.split(':')[0]}`, problem)
  }

  /** Several hooks rewrote one call in different ways. */
  clashes({ runs, call }: Verdict): void {
    const rewriters = runs.filter(({ outcome }) => outcome.call)
    const winner = rewriters.findLast(({ outcome }) => outcome.call === call)
    const losers = rewriters.filter(({ outcome }) => JSON.stringify(outcome.call?.args) !== JSON.stringify(call?.args))
    if (!winner || losers.length === 0) return
    const names = losers.map(({ hook }) => hookName(hook)).join(' and ')
    this.once(
      'error',
      `Rewrites clash: that of ${hookName(winner.hook)} is used, being last in config order, and that of ${names} is dropped.`,
    )
  }

  /** Secrets go before the text is cut, or the start of one could be left. */
  #safe(text: string, length: number): string {
    return clipped(inert(this.redacted(text.slice(0, 4 * LONGEST_NOTICE))), length)
  }

  /** An interpreter that cannot find its script exits 2, which blocks every call. */
  #missingScriptHint(hook: Hook, stderr: string, { bridge, place, lineup }: HookSet): string {
    if (!/no such file|can't open|cannot open|not found/i.test(stderr)) return ''
    const { scripts } = scriptsOf(launcherOf(bridge, place, lineup.env)(hook), place)
    if (scripts.length === 0 || scripts.some(({ path }) => existsSync(path))) return ''
    const way =
      hook.origin.scope === 'managed'
        ? ''
        : ` To switch it off, run \`${this.#options.hostCommand ?? this.cli} disable ${hook.id}\` or remove it from ${oneLine(hook.origin.file)}.`
    return `\nIts script ${oneLine(scripts[0]?.path ?? '')} is missing, so it blocks every time.${way}`
  }
}
