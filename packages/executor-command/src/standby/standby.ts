import { setTimeout as sleep } from 'node:timers/promises'
import { HookProcess } from '../hook-process.ts'
import type { Invocation } from '../invocation.ts'
import { watchdog } from '../watchdog.ts'
import { STANDBY } from './bounds.ts'
import { type Plan, planFor } from './plan.ts'
import { drop, isReady, pool, type Slot } from './pool.ts'

/** Spawning blocks the host, so the model request goes out first, and a reply that comes at once is not held up. */
const HEAD_START_MS = 5
/** Between spawns, so that the host gets to see a reply. */
const PAUSE_MS = 1

/** One executor's share of the pool. */
export class Standby {
  readonly #owners = new Map<string, { slots: readonly Slot[]; idle: NodeJS.Timeout }>()
  readonly #lifetime = new AbortController()
  readonly #filling = new Set<Promise<void>>()
  readonly #started = new Set<HookProcess>()

  prepare(owner: string, invocations: readonly Invocation[], signal?: AbortSignal): void {
    if (this.#lifetime.signal.aborted) return
    const slots: Slot[] = invocations.map((invocation) => ({ invocation }))
    const previous = this.#owners.get(owner)
    clearTimeout(previous?.idle)
    this.#owners.delete(owner)
    pool().replace(previous?.slots ?? [], slots)
    if (slots.length === 0) return

    this.#owners.set(owner, { slots, idle: setTimeout(() => this.prepare(owner, []), STANDBY.idleMs).unref() })
    const wanted = () => !signal?.aborted && this.#owners.get(owner)?.slots === slots
    const filling = this.#fill(slots, wanted).finally(() => this.#filling.delete(filling))
    this.#filling.add(filling)
  }

  take(invocation: Invocation): HookProcess | undefined {
    return pool().take(invocation)
  }

  async dispose(): Promise<void> {
    for (const owner of this.#owners.keys()) this.prepare(owner, [])
    this.#lifetime.abort()
    await Promise.all(this.#filling)
    await Promise.all([...this.#started].map((hook) => hook.stopping ?? Promise.resolve()))
    await watchdog().leave(this)
  }

  async #fill(slots: readonly Slot[], wanted: () => boolean): Promise<void> {
    await sleep(HEAD_START_MS)
    for (const slot of slots) {
      if (!wanted()) return
      if (isReady(slot)) continue
      drop(slot)
      const plan = await planFor(slot.invocation, this.#lifetime.signal)
      // What cannot start now is started cold at its event, which reports why.
      if (plan)
        await watchdog()
          .whenReady(this, () => this.#start(slot, plan, wanted))
          .catch(() => drop(slot))
      await sleep(PAUSE_MS)
    }
  }

  async #start(slot: Slot, plan: Plan, wanted: () => boolean): Promise<void> {
    // A script that has been given another shebang since the plan was made would not stop at the gate.
    if (!wanted() || !plan.stamps.unchanged() || !pool().reserve(slot, plan)) return
    const hook = await HookProcess.start(plan.gated)
    hook.keepHostAlive(false)
    slot.hook = hook
    this.#started.add(hook)
    void hook.exited.then(() => {
      this.#started.delete(hook)
      pool().forget(hook)
    })
    if (slot.plan !== plan) drop(slot)
  }
}
