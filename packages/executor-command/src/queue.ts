import { type Env, type Launch, LIMITS } from '@dsh-hookbridge/hook-protocol'
import pLimit, { type LimitFunction } from 'p-limit'
import { processWide } from './process-wide.ts'

/** By environment: the one object that a launch and its job share, and no other run does. */
const places = new WeakMap<Env, () => void>()

/** Background runs have queues of their own, so that they cannot keep a guard waiting. */
export function queue<T>({ handler, process, env }: Launch, task: () => Promise<T>): Promise<T> {
  const queues = processWide('queues', () => new Map<string, LimitFunction>())
  const room = Math.min(handler.background ? process.backgroundAtOnce : Infinity, LIMITS.processesAtOnce)
  const name = `${handler.background ? 'background' : 'waited'} ${room}`
  const limit = queues.get(name) ?? pLimit(room)
  queues.set(name, limit)

  return new Promise((resolve, reject) => {
    limit(() => {
      const place = Promise.withResolvers<void>()
      if (!handler.background) places.set(env, place.resolve)
      return Promise.race([place.promise, task().then(resolve, reject)])
    }).catch(reject)
  })
}

/** Gives up the place of a run that has sent itself to the background. */
export function leaveQueue({ env }: Launch): void {
  places.get(env)?.()
}
