import { isDeepStrictEqual } from 'node:util'
import { describeValue, isObject, type JsonObject } from '@dsh-hookbridge/hook-protocol'
import { hookName, plural } from '@dsh-hookbridge/runtime'
import { oneOf, UsageError } from '../usage.ts'
import { type Trial, VERDICTS } from './trial.ts'

export interface Expectation {
  readonly verdict: (typeof VERDICTS)[number]
  /** A part of the verdict's reason. */
  readonly reason?: string
  /** A part of what the model is told. */
  readonly context?: string
  /** Fields of the rewritten input. */
  readonly input?: JsonObject
  readonly ran?: number
  readonly allowFailures?: boolean
}

type Shape = readonly [description: string, fits: (value: unknown) => boolean]

const TEXT: Shape = ['text', (value) => typeof value === 'string' && value !== '']
const SHAPES: Record<keyof Expectation, Shape> = {
  verdict: TEXT,
  reason: TEXT,
  context: TEXT,
  input: ['an object', isObject],
  ran: ['a whole number', Number.isInteger],
  allowFailures: ['true or false', (value) => typeof value === 'boolean'],
}

export function expectationOf(written: JsonObject): Expectation {
  for (const [key, value] of Object.entries(written)) {
    const [description, fits] = SHAPES[oneOf('key in expect:', key, Object.keys(SHAPES) as (keyof Expectation)[])]
    if (!fits(value)) throw new UsageError(`expect.${key} must be ${description}, got ${describeValue(value)}.`)
  }
  const { verdict } = written
  if (typeof verdict !== 'string') throw new UsageError(`A case needs a verdict to expect: ${VERDICTS.join(', ')}.`)
  return { ...written, verdict: verdict === 'deny' ? 'block' : oneOf('verdict', verdict, VERDICTS) }
}

/** How a trial fell short. A hook that did not get its say counts, since the verdict then proves nothing. */
export function shortfalls(expect: Expectation, { verdict, runs, skipped, happening }: Trial): string[] {
  const { name, reason = '', input, model = [] } = verdict ?? {}
  const show = (value: unknown) => JSON.stringify(value)
  const hasFields = Object.entries(expect.input ?? {}).every(([key, value]) => isDeepStrictEqual(input?.[key], value))
  const failed = expect.allowFailures
    ? []
    : runs.filter(({ outcome, result }) => outcome.problem || result.status === 'cancelled')
  return [
    name !== expect.verdict && `expected ${expect.verdict}, got ${name}${reason && `: ${reason}`}`,
    expect.reason && !reason.includes(expect.reason) && `the reason lacks ${show(expect.reason)}: ${show(reason)}`,
    expect.context &&
      !model.join('\n').includes(expect.context) &&
      `what the model is told lacks ${show(expect.context)}: ${show(model)}`,
    !hasFields && `expected a rewrite to ${show(expect.input)}, got ${input ? show(input) : 'none'}`,
    (expect.ran ?? runs.length) !== runs.length && `${plural(runs.length, 'hook')} ran, not ${expect.ran}`,
    runs.length + skipped.length === 0 && expect.ran !== 0 && `there is no ${happening.event} hook here`,
    ...skipped.map(
      ({ hook, cause, why }) => cause === 'held' && `${hookName(hook)} is held: ${why}. Run \`hookbridge trust\``,
    ),
    ...failed.map(({ hook, outcome }) => `${hookName(hook)} ${outcome.problem ?? 'was cancelled'}`),
  ].flatMap((problem) => problem || [])
}
