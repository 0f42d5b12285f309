import { type Hook, type JsonObject, lookUp } from '@dsh-hookbridge/hook-protocol'
import { hooksFor, type HookSet, type HookState, type Listed, sceneFor } from '@dsh-hookbridge/runtime'
import type { Happening } from './occurrence.ts'

interface Skipped {
  readonly hook: Hook
  readonly cause: Exclude<HookState, 'active'> | 'matcher' | 'if' | 'skill' | 'event'
  readonly why: string
}

export interface Selection {
  readonly matched: readonly { readonly hook: Hook; readonly payload: JsonObject }[]
  readonly skipped: readonly Skipped[]
}

/** Which hooks the runtime picks for an event, and why it passes over the event's others. */
export async function selectionOf(set: HookSet, { event, occurrence, facts }: Happening): Promise<Selection> {
  const { dialect } = set.bridge
  const scene = sceneFor(set, facts)
  const selected = new Set(set.select(occurrence, facts))
  const chosen = await hooksFor(set, occurrence, scene)
  const fires = (hook: Hook) => {
    const spec = lookUp(dialect.events, hook.event)
    return spec?.on === occurrence.kind && (spec.when?.(occurrence, facts) ?? true)
  }

  function whyNot({ hook, state, why = '' }: Listed): Omit<Skipped, 'hook'> | undefined {
    if (state !== 'active' && state !== 'duplicate') return { cause: state, why }
    if (chosen.includes(hook)) return undefined
    if (!fires(hook)) {
      const instead = Object.keys(dialect.events).find((name) => fires({ ...hook, event: name }))
      return { cause: 'event', why: instead ? `this is a ${instead}` : `${dialect.title} fires no ${event} for this` }
    }
    if (!set.counts(hook)) return { cause: 'skill', why: 'its skill is not invoked; name it with --skill' }
    if (!selected.has(hook)) {
      const [subject] = dialect.events[hook.event]?.subject?.(occurrence, facts).names ?? []
      const mismatch = `${JSON.stringify(hook.matcher)} does not match ${JSON.stringify(subject)}`
      return { cause: 'matcher', why: set.lineup.index.broken.get(hook) ?? mismatch }
    }
    const twin = hook.duplicateKey && chosen.find(({ duplicateKey }) => duplicateKey === hook.duplicateKey)
    if (twin) return { cause: 'duplicate', why: `the same handler in ${twin.origin.file} runs, once` }
    return { cause: 'if', why: `${JSON.stringify(hook.handler.condition)} is not met` }
  }

  const skipped = set
    .list()
    .filter(({ hook }) => hook.event === event || fires(hook))
    .flatMap((listed) => {
      const reason = whyNot(listed)
      return reason ? { hook: listed.hook, ...reason } : []
    })
  const passedOver = new Set(skipped.map(({ hook }) => hook))
  const payload = chosen[0] ? dialect.payload(chosen[0].event, occurrence, scene) : {}
  return { matched: chosen.filter((hook) => !passedOver.has(hook)).map((hook) => ({ hook, payload })), skipped }
}
