import { fillPlaceholders, isObject, type JsonObject, lookUp } from '@dsh-hookbridge/hook-protocol'

/**
 * `template` with each `${a.b}` in its strings taken from the payload. What is filled in is never read again for placeholders.
 * With `strict`, a placeholder that is a whole string keeps its field's type, and a missing field throws.
 */
export function fillFields(template: unknown, payload: JsonObject, strict: boolean): unknown {
  const fill = (inner: unknown) => fillFields(inner, payload, strict)
  if (Array.isArray(template)) return template.map(fill)
  if (isObject(template)) return Object.fromEntries(Object.entries(template).map(([key, inner]) => [key, fill(inner)]))
  if (typeof template !== 'string') return template

  function field(path: string): unknown {
    const step = (value: unknown, key: string) =>
      typeof value === 'object' && value ? lookUp(value as JsonObject, key) : undefined
    const value = path.split('.').reduce(step, payload)
    if (value === undefined && strict) throw new Error(`its input names \${${path}}, which this event does not have`)
    return value
  }

  const whole = strict && /^\$\{([\w.-]+)\}$/.exec(template)?.[1]
  if (whole) return field(whole)
  return fillPlaceholders(template, (path) => {
    const value = field(path) ?? ''
    return typeof value === 'string' ? value : JSON.stringify(value)
  })
}
