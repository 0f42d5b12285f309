import {
  type Dialect,
  type EventSpec,
  type Hook,
  HookIndex,
  matchesEverything,
  mcpServerOf,
  named,
  type Occurrence,
  type Subject,
} from '@dsh-hookbridge/hook-protocol'
import { factsAt } from '@dsh-hookbridge/runtime'
import { STOCK_CALLS } from '../dsh-tools.ts'
import { likelyOf } from '../usage.ts'
import { error, type Finding, warning } from './finding.ts'

const WITH_A_CALL = new Set(['tool-before', 'permission-request', 'permission-denied', 'tool-after'])
const FACTS = factsAt('/')

const namesIn = (matcher: string): string[] => matcher.match(/[\w-]{2,}/g) ?? []

/** Every value that the event's matcher is known to be tried on. */
function subjectsOf(spec: EventSpec): Subject[] | undefined {
  if (!WITH_A_CALL.has(spec.on)) return spec.subjects?.map(named)
  return STOCK_CALLS.flatMap((call) => spec.subject?.({ kind: spec.on, call } as Occurrence, FACTS) ?? [])
}

const reaches = new Map<string, Promise<Reach>>()

export interface Reach {
  /** Why the matcher is of no use. */
  readonly broken?: string
  /** The known values that it matches. Absent: the values are not known. */
  readonly matched?: readonly string[]
}

/** Tries a hook's matcher through the index, which stops one that backtracks without end. */
export function reachOf(hook: Hook, dialect: Dialect): Promise<Reach> {
  const key = JSON.stringify([dialect.name, hook.event, hook.matcher])
  const reach = reaches.get(key) ?? tryMatcher(hook, dialect)
  reaches.set(key, reach)
  return reach
}

async function tryMatcher(hook: Hook, dialect: Dialect): Promise<Reach> {
  const spec = dialect.events[hook.event]
  if (!spec) return {}
  let subject = named('')
  const probe = { ...spec, when: undefined, subject: spec.subject && (() => subject) }
  const index = await HookIndex.build({ ...dialect, events: { [hook.event]: probe } }, [hook])
  const matched = subjectsOf(spec)?.flatMap((each) => {
    subject = each
    return index.select({ kind: spec.on } as Occurrence, FACTS).length > 0 ? (each.nativeName ?? each.names) : []
  })
  return { matched, broken: index.broken.get(hook) }
}

export async function matcherFindings(hook: Hook, dialect: Dialect): Promise<Finding[]> {
  const { event, matcher } = hook
  const spec = dialect.events[event]
  if (!spec || matchesEverything(matcher) || /^\^?\.[*+]\$?$/.test(matcher)) return []
  const quoted = `the matcher ${JSON.stringify(matcher)}`
  if (!spec.subject)
    return [
      warning(
        'matcher-ignored',
        `${event} ignores ${quoted}, so it runs every time`,
        'Remove it, and filter in the hook.',
      ),
    ]

  const { broken, matched } = await reachOf(hook, dialect)
  if (broken) return [error('matcher-invalid', broken, 'Write names between |, or a regular expression: .* and not *.')]
  if (!matched) return []
  const subjects = subjectsOf(spec) ?? []
  const known = [...new Set(subjects.flatMap(({ names }) => names))]
  const isReal = (name: string) => known.includes(name) || dialect.absentTools.includes(name) || name.startsWith('mcp')
  const strays = namesIn(matcher).filter((name) => !isReal(name))
  const slips = strays.flatMap((name) => [likelyOf(name, known) ?? []].flat().map((likely) => ({ name, likely })))
  const respell = slips.map(({ name, likely }) => `Write ${likely} for ${name}.`).join(' ')

  if (matched.length > 0) {
    // Lists often spell one tool in several ways, for several programs.
    const lost =
      /^[\w|, ]+$/.test(matcher) &&
      slips.find(
        ({ name, likely }) =>
          name.toLowerCase() !== likely.toLowerCase() &&
          !namesIn(matcher).includes(likely) &&
          /^[A-Z]/.test(name) === /^[A-Z]/.test(likely),
      )
    return lost ? [warning('matcher-never', `${lost.name} in ${quoted} matches nothing`, `Write ${lost.likely}.`)] : []
  }
  if (!WITH_A_CALL.has(spec.on))
    return [
      error('matcher-never', `${quoted} matches no ${event}`, respell || `Use ${known.join(', ')}, or no matcher.`),
    ]
  return toolFindings(matcher, dialect, respell || `Use one of ${known.slice(0, 16).join(', ')}.`)
}

/** A plugin of DSH or an MCP server can bring a tool of any name, so few of these are certain. */
function toolFindings(matcher: string, dialect: Dialect, fix: string): Finding[] {
  const message = `the matcher ${JSON.stringify(matcher)} matches no tool`
  if (/^mcp__[\w]+$/.test(matcher) && !mcpServerOf(matcher))
    return [
      error('matcher-never', `${message}: a plain name has to be whole`, `Write ${matcher}__.* for all of its tools.`),
    ]
  if (/mcp|__/.test(matcher)) return []
  const tool = /^([A-Z]\w+)\(.*[ :*./].*\)$/.exec(matcher)?.[1]
  if (tool) {
    const rest = dialect.meetsCondition ? `put "if": ${JSON.stringify(matcher)} in the handler` : 'filter in the hook'
    return [
      error('matcher-never', `${message}: it sees only the tool's name`, `Make the matcher ${tool}, and ${rest}.`),
    ]
  }
  if (namesIn(matcher).some((name) => dialect.absentTools.includes(name)))
    return [
      warning('matcher-never', `${message} that DSH has`, `None is needed, if the hook is only for ${dialect.title}.`),
    ]
  const spaced = /\s|,/.test(matcher) && dialect.name === 'codex'
  return [warning('matcher-never', `${message} that DSH comes with`, spaced ? 'Put only | between names.' : fix)]
}

export function conditionFindings({ event, handler: { condition } }: Hook, dialect: Dialect): Finding[] {
  const spec = dialect.events[event]
  if (!condition || !spec) return []
  const at = { path: ['if'] }
  if (!WITH_A_CALL.has(spec.on))
    return [{ ...error('if-without-call', `${event} has no tool call, so "if" is never met`, 'Remove "if".'), ...at }]
  const known = (subjectsOf(spec) ?? []).flatMap(({ names }) => names)
  const tool = condition.trim().replace(/\(.*/s, '')
  if (known.includes(tool) || dialect.absentTools.includes(tool) || /^mcp__|^[\w*]*\*[\w*]*$/.test(tool)) return []
  const fix = `Write one rule, such as ${likelyOf(tool, known) ?? 'Bash'}(…).`
  return [{ ...warning('if-never', `"if" names no tool that DSH comes with: ${condition}`, fix), ...at }]
}
