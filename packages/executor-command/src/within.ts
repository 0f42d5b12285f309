/** What `promise` gives, or `undefined` once `ms` have passed. */
export async function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  const late = Promise.withResolvers<undefined>()
  // After a stall, timers fire before the I/O that arrived meanwhile is read: give that its turn.
  const timer = setTimeout(() => setImmediate(late.resolve, undefined), ms)
  try {
    return await Promise.race([promise, late.promise])
  } finally {
    clearTimeout(timer)
  }
}
