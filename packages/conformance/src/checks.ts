import { existsSync } from 'node:fs'
import type { Trace } from './program.ts'
import type { Check, Lane, TextCheck } from './scenario.ts'
import type { Workspace } from './workspace.ts'

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null

const WILDCARDS = new Map<unknown, (value: unknown) => boolean>([
  ['<string>', (value) => typeof value === 'string' && value !== ''],
  ['<number>', (value) => typeof value === 'number'],
  ['<boolean>', (value) => typeof value === 'boolean'],
  ['<array>', Array.isArray],
  ['<object>', (value) => isObject(value) && !Array.isArray(value)],
])

function matches(wanted: unknown, actual: unknown): boolean {
  if (typeof wanted === 'string' && wanted.startsWith('~')) {
    return typeof actual === 'string' && actual.includes(wanted.slice(1))
  }
  return WILDCARDS.get(wanted)?.(actual) ?? wanted === actual
}

/** Where `actual` departs from the subset `wanted`, a line each. */
function subsetFaults(wanted: unknown, actual: unknown, path = ''): string[] {
  if (!isObject(wanted)) return matches(wanted, actual) ? [] : [`${path} is ${JSON.stringify(actual)?.slice(0, 120)}`]
  return Object.entries(wanted).flatMap(([key, value]) =>
    subsetFaults(value, isObject(actual) ? actual[key] : undefined, `${path}.${key}`),
  )
}

function textFaults({ contains = [], lacks = [] }: TextCheck, text: string): string[] {
  const missing = [contains].flat().filter((part) => !text.includes(part))
  const unwanted = [lacks].flat().filter((part) => text.includes(part))
  return [...missing.map((part) => `lacks ${part}`), ...unwanted.map((part) => `holds ${part}`)]
}

const countFaults = (wanted: number | undefined, { length }: unknown[]) =>
  wanted === undefined || wanted === length ? [] : [`counted ${length}`]

const linesOf = (text = '') => text.split('\n').filter((line) => line.trim() !== '')

function faults(check: Check, workspace: Workspace, trace: Trace): string[] {
  const sent = (lane: Lane = 'main') => trace.requests.filter((each) => each.lane === lane).map(({ text }) => text)
  if ('file' in check) {
    const exists = existsSync(workspace.path(check.file))
    if (exists !== (check.exists ?? true)) return [exists ? 'it exists' : 'it is missing']
    if (!['contains', 'lacks', 'lines'].some((key) => key in check)) return []
    const text = workspace.read(check.file) ?? ''
    return [...textFaults(check, text), ...countFaults(check.lines, linesOf(text))]
  }
  if ('payload' in check) {
    const line = linesOf(workspace.read(check.payload)).at(check.index ?? 0)
    if (!line) return ['the hook did not run']
    const payload = JSON.parse(line) as object
    const present = (check.without ?? []).filter((key) => key in payload)
    return [...subsetFaults(check.has ?? {}, payload), ...present.map((key) => `.${key} is present`)]
  }
  if ('request' in check) {
    if (check.request === 'any') return textFaults(check, sent(check.lane).join('\n'))
    const text = sent(check.lane).at(check.request === 'last' ? -1 : check.request)
    return text === undefined ? ['no such request'] : textFaults(check, text)
  }
  if ('requests' in check) return countFaults(check.requests, sent(check.lane))
  if ('httpRequests' in check) return countFaults(check.httpRequests, workspace.httpRequests)
  if ('httpRequest' in check) {
    const request = workspace.httpRequests.at(check.httpRequest)
    if (!request) return ['no such request']
    const body: unknown = JSON.parse(request.body)
    return [...subsetFaults(check.headers ?? {}, request.headers), ...subsetFaults(check.has ?? {}, body)]
  }
  if ('userSees' in check) return textFaults({ contains: check.userSees }, trace.userOutput)
  throw new Error(`unknown check ${JSON.stringify(check)}`)
}

/** The checks that do not hold, a line each. */
export function failedChecks(checks: Check[], workspace: Workspace, trace: Trace): string[] {
  if (checks.length === 0) return ['the scenario checks nothing']
  return workspace
    .fill(checks)
    .flatMap((check) => faults(check, workspace, trace).map((why) => `${JSON.stringify(check).slice(0, 70)}: ${why}`))
}
