import {
  type Dialect,
  type EventSpec,
  finishesInTime,
  type Hook,
  LIMITS,
  matchesEverything,
  messageOf,
  named,
  type Occurrence,
  type Subject,
} from '@dsh-hookbridge/hook-protocol'
import { factsAt } from '@dsh-hookbridge/runtime'
import { STOCK_CALLS } from '../dsh-tools.ts'

export const hasCall = ({ on }: EventSpec): boolean =>
  ['tool-before', 'permission-request', 'permission-denied', 'tool-after'].includes(on)

/** Every value that the event's matcher is known to be tried on. */
function subjectsOf(spec: EventSpec): Subject[] | undefined {
  if (!hasCall(spec)) return spec.subjects?.map(named)
  const facts = factsAt('/')
  return STOCK_CALLS.flatMap((call) => spec.subject?.({ kind: spec.on, call } as Occurrence, facts) ?? [])
}

export const knownNames = (spec: EventSpec): string[] => [...new Set(subjectsOf(spec)?.flatMap(({ names }) => names))]

export interface Reach {
  /** Why the matcher is of no use. */
  readonly broken?: string
  /** The known values that it matches, tools by DSH's names. Absent: the values are not known. */
  readonly matched?: readonly string[]
}

export async function reachOf({ event, matcher }: Hook, dialect: Dialect): Promise<Reach> {
  const spec = dialect.events[event]
  if (!spec?.subject) return {}
  const quoted = `the matcher ${JSON.stringify(matcher)}`
  try {
    const matches = matchesEverything(matcher) ? () => true : await dialect.compileMatcher(matcher, event)
    let matched: string[] | undefined
    const match = () => {
      matched = subjectsOf(spec)?.flatMap((subject) => (matches(subject) ? (subject.nativeName ?? subject.names) : []))
    }
    // On names this short, only repeats within repeats, or a long row of them, can take long.
    if (!/[)}][*+{]|(?:[*+?{][^*+?{]*){4}/.test(matcher ?? '')) match()
    else if (!finishesInTime(match)) return { broken: `${quoted} takes over ${LIMITS.matcherMs} ms` }
    return { matched }
  } catch (error) {
    return { broken: `${quoted} is not valid: ${messageOf(error)}` }
  }
}
