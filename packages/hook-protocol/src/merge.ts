import type { Dialect } from './dialect.ts'
import type { Decision, HookRun, Outcome, Verdict } from './outcome.ts'

const BY_RANK: readonly Decision[] = ['deny', 'ask', 'allow']

export const NO_VERDICT: Verdict = { context: [], runs: [] }

/**
 * Merges runs given in config order, so the order in which they finished cannot matter.
 * With `reported`, only that one of the hooks that decided speaks to the model.
 */
export function merge(runs: readonly HookRun[], reported?: Dialect['reportedDenial']): Verdict {
  return verdictOf(
    runs.map((run) => run.outcome),
    runs,
    reported,
  )
}

/** Merges the verdicts of several dialects, or of several occurrences, by the same rules. */
export function mergeVerdicts(verdicts: readonly Verdict[]): Verdict {
  return verdictOf(
    verdicts,
    verdicts.flatMap((verdict) => verdict.runs),
  )
}

const joined = (texts: (string | undefined)[]) => [...new Set(texts.filter(Boolean))].join('\n\n') || undefined

function verdictOf(
  outcomes: readonly Outcome[],
  runs: readonly HookRun[],
  reported?: Dialect['reportedDenial'],
): Verdict {
  if (runs.length === 0) return NO_VERDICT
  const last = <Key extends keyof Outcome>(key: Key) =>
    outcomes.findLast((outcome) => outcome[key] !== undefined)?.[key]
  const decision = BY_RANK.find((rank) => outcomes.some((outcome) => outcome.decision === rank))
  const deciders = decision ? outcomes.filter((outcome) => outcome.decision === decision) : []
  const speakers = reported ? deciders.slice(...(reported === 'first' ? [0, 1] : [-1])) : deciders
  return {
    decision,
    reason: joined(deciders.map((outcome) => outcome.reason)),
    feedback: joined(speakers.map((outcome) => outcome.feedback)),
    hidesResult: deciders.some((outcome) => outcome.hidesResult),
    halt: last('halt'),
    call: decision === 'deny' ? undefined : last('call'),
    result: last('result'),
    context: outcomes.flatMap((outcome) => outcome.context ?? []),
    wakes: last('wakes'),
    extendsTurn: last('extendsTurn'),
    watchPaths: last('watchPaths') && outcomes.flatMap((outcome) => outcome.watchPaths ?? []),
    sessionTitle: last('sessionTitle'),
    firstPrompt: last('firstPrompt'),
    runs,
  }
}
