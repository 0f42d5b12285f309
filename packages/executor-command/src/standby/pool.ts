import type { Env } from '@dsh-hookbridge/hook-protocol'
import type { HookProcess } from '../hook-process.ts'
import type { Invocation } from '../invocation.ts'
import { processWide } from '../process-wide.ts'
import { STANDBY } from './bounds.ts'
import type { Plan } from './plan.ts'

/** One process that an owner wants ready. */
export interface Slot {
  readonly invocation: Invocation
  /** Set from just before the process starts, so that its room is counted. */
  plan?: Plan
  hook?: HookProcess
}

/** Who has which processes, within the bounds. */
class Pool {
  /** Each owner's slots, likeliest first. The most recent owner is last. */
  readonly #owners = new Set<readonly Slot[]>()

  /** Makes `slots` the most recent, and moves into them what fits of the `previous` ones. */
  replace(previous: readonly Slot[], slots: readonly Slot[]): void {
    this.#owners.delete(previous)
    if (slots.length > 0) this.#owners.add(slots)
    for (const slot of slots) {
      const match = previous.find(({ hook, invocation }) => hook && isSame(invocation, slot.invocation))
      if (match) Object.assign(slot, vacate(match))
    }
    for (const slot of previous) drop(slot)
  }

  /** A waiting process that is as good as a cold start of `invocation`. */
  take(invocation: Invocation): HookProcess | undefined {
    for (const slot of this.#ranked()) {
      if (!slot.hook || !isSame(slot.invocation, invocation)) continue
      if (isReady(slot)) return vacate(slot).hook
      drop(slot)
    }
    return undefined
  }

  /** Frees the room of a process that has died while it waited. */
  forget(hook: HookProcess): void {
    for (const slot of this.#ranked()) if (slot.hook === hook) drop(slot)
  }

  /** Gives `slot` room for its plan, at the cost of slots that rank lower, unless those above it leave none. */
  reserve(slot: Slot, plan: Plan): boolean {
    const ranked = this.#ranked().filter((other) => other.plan || other === slot)
    const fits = (slots: readonly Slot[]) =>
      slots.length <= STANDBY.processes &&
      slots.reduce((sum, other) => sum + (other.plan ?? plan).megabytes, 0) <= STANDBY.megabytes
    const rank = ranked.indexOf(slot)
    if (rank < 0 || !fits(ranked.slice(0, rank + 1))) return false
    while (!fits(ranked)) ranked.splice(-1).forEach(drop)
    slot.plan = plan
    return true
  }

  #ranked(): Slot[] {
    return [...this.#owners].reverse().flat()
  }
}

export const pool = (): Pool => processWide('pool', () => new Pool())

export const isReady = ({ hook, plan }: Slot): boolean => !!hook?.alive && !!plan?.stamps.unchanged()

export function drop(slot: Slot): void {
  void vacate(slot).hook?.stop()
}

function vacate(slot: Slot): Pick<Slot, 'plan' | 'hook'> {
  const { plan, hook } = slot
  slot.plan = slot.hook = undefined
  return { plan, hook }
}

function isSame(a: Invocation, b: Invocation): boolean {
  const sameArgs = a.args.length === b.args.length && a.args.every((arg, index) => arg === b.args[index])
  return sameArgs && a.file === b.file && a.cwd === b.cwd && covers(a.env, b.env) && covers(b.env, a.env)
}

const covers = (a: Env, b: Env) => Object.keys(b).every((name) => a[name] === b[name])
