import { basename } from 'node:path'
import type { Dialect } from './dialect.ts'
import { digestOf } from './digest.ts'
import type { Diagnostic, Hook, Origin } from './hook.ts'
import { isObject, lookUp, pathText, type ValuePath } from './json.ts'
import { LIMITS } from './limits.ts'
import { describeValue } from './schema-problem.ts'

export interface HookReading {
  readonly hooks: Hook[]
  readonly diagnostics: Diagnostic[]
}

const ID_LENGTH = 10

/** Reads `{ EVENT: [{ matcher, hooks: [HANDLER] }] }`, found at `at`. A bad part is named and costs only itself. */
export function readHooks(dialect: Dialect, events: unknown, origin: Origin, at: ValuePath = []): HookReading {
  const reading: HookReading = { hooks: [], diagnostics: [] }
  const report = (path: ValuePath, problem: string) => {
    const message = `${pathText(path) || 'the file'}${problem.startsWith('.') ? '' : ' '}${problem}`
    reading.diagnostics.push({ severity: 'error', file: origin.file, path, message })
  }
  const expected = (path: ValuePath, shape: string, value: unknown) =>
    report(path, `must be ${shape}, got ${describeValue(value)}`)

  function readGroup(event: string, group: unknown, path: ValuePath): void {
    if (!isObject(group)) return expected(path, 'an object with a "hooks" list', group)
    if (!Array.isArray(group.hooks)) return expected([...path, 'hooks'], 'a list of handlers', group.hooks)
    const matcher = group.matcher ?? undefined
    if (matcher !== undefined && typeof matcher !== 'string') return expected([...path, 'matcher'], 'text', matcher)
    for (const [index, declared] of group.hooks.entries()) {
      readHandler(event, matcher, declared, [...path, 'hooks', index])
    }
  }

  function readHandler(event: string, matcher: string | undefined, declared: unknown, path: ValuePath): void {
    if (!isObject(declared)) return expected(path, 'an object with a "type"', declared)
    const hook = hookOf(dialect, { event, matcher, declared, path }, origin)
    if (typeof hook === 'string') report(path, hook)
    else reading.hooks.push(hook)
  }

  if (events === undefined || events === null) return reading
  if (!isObject(events)) expected(at, 'an object with a key for each event', events)
  for (const [event, groups] of isObject(events) ? Object.entries(events) : []) {
    const path = [...at, event]
    if (!lookUp(dialect.events, event) && !lookUp(dialect.uncarriedEvents, event)) {
      report(path, `is not a ${dialect.title} event`)
    } else if (!Array.isArray(groups)) {
      expected(path, 'a list of groups, each with a "hooks" list', groups)
    } else if (handlerCount(groups) > LIMITS.handlersPerEvent) {
      report(path, `has more than ${LIMITS.handlersPerEvent} handlers, the limit; none of them runs`)
    } else {
      for (const [index, group] of groups.entries()) readGroup(event, group, [...path, index])
    }
  }
  return reading
}

/** All that a file says about one hook. */
export type Declaration = Pick<Hook, 'event' | 'matcher' | 'declared' | 'path'>

/** The hook, or what is wrong with its handler. */
export function hookOf(
  dialect: Dialect,
  { event, matcher, declared, path }: Declaration,
  origin: Origin,
): Hook | string {
  const read = dialect.readHandler(declared, event)
  if (!read.handler) return read.problem
  const owner = origin.plugin?.name ?? (origin.skill ? basename(origin.skill) : origin.label)
  return {
    id: digestOf([dialect.name, origin.scope, owner, event, matcher, declared]).slice(0, ID_LENGTH),
    dialect: dialect.name,
    event,
    matcher,
    handler: read.handler,
    declared,
    origin,
    path,
    duplicateKey: read.duplicateKey && `${origin.plugin?.root ?? origin.skill ?? ''}\0${read.duplicateKey}`,
    unsupported: whyUnsupported(dialect, event, read.handler.type),
  }
}

function handlerCount(groups: unknown[]): number {
  return groups.reduce<number>(
    (sum, group) => sum + (isObject(group) && Array.isArray(group.hooks) ? group.hooks.length : 1),
    0,
  )
}

function whyUnsupported(dialect: Dialect, event: string, type: Hook['handler']['type']): string | undefined {
  const spec = lookUp(dialect.events, event)
  if (!spec) return `${event} never fires here: ${lookUp(dialect.uncarriedEvents, event)}`
  return spec.handlerTypes.includes(type) ? undefined : `${dialect.title} does not run ${type} handlers on ${event}`
}
