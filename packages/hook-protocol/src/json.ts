export type JsonObject = Record<string, unknown>
export type Env = Readonly<Record<string, string | undefined>>

/** A place inside a config file, as keys and indexes from its top. */
export type ValuePath = readonly (string | number)[]

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {})
export const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])
export const asText = (value: unknown): string => (typeof value === 'string' ? value : '')

/** A lookup by a name from outside, which must not find `constructor` and its like. */
export function lookUp<T>(table: Readonly<Record<string, T>>, name: string): T | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined
}

export function withoutUndefined<T extends object>(object: T): T {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as T
}

export function parseJson(text: string): { value: unknown; error?: never } | { value?: never; error: string } {
  try {
    return { value: JSON.parse(text) }
  } catch (error) {
    return { error: messageOf(error) }
  }
}

/** Compact JSON with keys sorted at every level, so that equal values give equal text. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, inner: unknown) =>
    isObject(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner,
  )
}

/** Whether `value` has more than `limit` levels. It looks no deeper than that, so it is safe on any input. */
export function nestsDeeperThan(limit: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false
  return limit === 0 || Object.values(value).some((inner) => nestsDeeperThan(limit - 1, inner))
}

/** `hooks.Stop[0].hooks[1]` */
export function pathText(path: ValuePath): string {
  return path.map((key, index) => (typeof key === 'number' ? `[${key}]` : index > 0 ? `.${key}` : key)).join('')
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))
