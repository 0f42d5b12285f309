import { createContext, Script } from 'node:vm'
import type { Dialect, EventSpec, Matcher, Subject } from './dialect.ts'
import type { Hook } from './hook.ts'
import { messageOf } from './json.ts'
import { LIMITS } from './limits.ts'
import { matchesEverything } from './matcher.ts'
import type { Occurrence, OccurrenceKind, SessionFacts } from './occurrence.ts'

interface EventHooks {
  readonly spec: EventSpec
  readonly entries: { readonly hook: Hook; matcher?: Matcher }[]
  readonly bySubject: Map<string, readonly Hook[]>
}

const NONE: readonly Hook[] = []
const REMEMBERED_SUBJECTS = 1000

/** Finds the hooks for an occurrence. Each subject is matched once, so the cost of a call does not grow with the config. */
export class HookIndex {
  /** Why a hook's matcher is of no use. */
  readonly broken = new Map<Hook, string>()
  readonly #byKind = new Map<OccurrenceKind, EventHooks[]>()
  #onBroken?: (hook: Hook, problem: string) => void

  /** `onBroken` hears of a matcher that turns out too slow once it is used. */
  static async build(dialect: Dialect, hooks: readonly Hook[], onBroken?: (hook: Hook, problem: string) => void) {
    const index = new HookIndex()
    for (const [event, ofEvent] of Map.groupBy(hooks, (hook) => hook.event)) {
      const spec = dialect.events[event]
      if (!spec) continue
      const entries: EventHooks['entries'] = []
      for (const hook of ofEvent) {
        try {
          const text = spec.subject && hook.matcher
          entries.push({
            hook,
            matcher: matchesEverything(text) ? undefined : await dialect.compileMatcher(text, event),
          })
        } catch (error) {
          index.broken.set(hook, `its matcher ${JSON.stringify(hook.matcher)} is not valid: ${messageOf(error)}`)
        }
      }
      index.#byKind.set(spec.on, [...(index.#byKind.get(spec.on) ?? []), { spec, entries, bySubject: new Map() }])
    }
    index.#onBroken = onBroken
    return index
  }

  hears(kind: OccurrenceKind): boolean {
    return this.#byKind.has(kind)
  }

  /** In config order, duplicates included. */
  select(occurrence: Occurrence, facts: SessionFacts): readonly Hook[] {
    const event = this.#byKind.get(occurrence.kind)?.find(({ spec }) => spec.when?.(occurrence, facts) ?? true)
    if (!event) return NONE
    const subject = event.spec.subject?.(occurrence, facts) ?? { names: [] }
    const key = `${subject.names[0]}\0${subject.nativeName}`
    let hooks = event.bySubject.get(key)
    if (!hooks) {
      if (event.bySubject.size >= REMEMBERED_SUBJECTS) event.bySubject.clear()
      event.bySubject.set(key, (hooks = this.#match(event, subject)))
    }
    return hooks
  }

  #match({ entries }: EventHooks, subject: Subject): Hook[] {
    const matched: Hook[] = []
    let next = 0
    const matchRest = () => {
      for (let entry; (entry = entries[next]); next++) if (entry.matcher?.(subject) ?? true) matched.push(entry.hook)
    }
    if (!entries.some(({ hook }) => mayBacktrack(hook.matcher))) matchRest()
    while (next < entries.length) {
      const first = next
      // Only a matcher that had the whole allowance to itself is to blame.
      if (!finishesInTime(matchRest) && next === first) this.#giveUp(entries, next)
    }
    return matched
  }

  #giveUp(entries: EventHooks['entries'], slow: number): void {
    const text = entries[slow]?.hook.matcher
    for (const entry of entries.filter(({ hook }) => hook.matcher === text)) {
      const problem = `its matcher ${JSON.stringify(text)} took over ${LIMITS.matcherMs} ms, so it now matches nothing`
      entry.matcher = () => false
      this.broken.set(entry.hook, problem)
      this.#onBroken?.(entry.hook, problem)
    }
  }
}

const mayBacktrack = (text = '') => text.length > 1 && /[*+?{(]/.test(text)

let sandbox: { context: { task?: () => void }; script: Script } | undefined

/** A regular expression can only be interrupted from inside a `vm` script. */
export function finishesInTime(task: () => void): boolean {
  sandbox ??= { context: createContext({}), script: new Script('task()') }
  sandbox.context.task = task
  try {
    sandbox.script.runInContext(sandbox.context, { timeout: LIMITS.matcherMs })
    return true
  } catch {
    return false
  }
}

/** Of hooks with the same duplicate key, the last, in the place of the first. */
export function withoutDuplicates(hooks: readonly Hook[]): Hook[] {
  return [...new Map(hooks.map((hook) => [hook.duplicateKey ?? hook, hook])).values()]
}
