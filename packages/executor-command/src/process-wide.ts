/** Raise this when the shape of anything shared changes: copies of different versions then keep apart. */
const VERSION = 1

/** One value for the whole process, even if it has loaded several copies of this package. */
export function processWide<T>(name: string, create: () => T): T {
  const shared = globalThis as Record<symbol, T | undefined>
  return (shared[Symbol.for(`hookbridge.executor-command.${name}.v${VERSION}`)] ??= create())
}
