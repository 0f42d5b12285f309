import { type Dialect, type Hook, matchesEverything, mcpServerOf } from '@dsh-hookbridge/hook-protocol'
import { likelyOf } from '../usage.ts'
import { error, type Finding, warning } from './finding.ts'
import { hasCall, knownNames, reachOf } from './reach.ts'

const namesIn = (matcher: string): string[] => matcher.match(/[\w-]{2,}/g) ?? []

/** The names in a matcher that look like slips, each with the one that was likely meant. */
function slipsIn(matcher: string, known: readonly string[], { absentTools }: Dialect) {
  return namesIn(matcher)
    .filter((name) => !known.includes(name) && !absentTools.includes(name) && !name.startsWith('mcp'))
    .flatMap((name) => {
      const likely = likelyOf(name, known)
      return likely ? { name, likely } : []
    })
}

/** Lists often spell one tool in several ways, for several programs. Those are no slips. */
function lostNames(matcher: string, slips: ReturnType<typeof slipsIn>): Finding[] {
  const isCapitalised = (name: string) => /^[A-Z]/.test(name)
  return (/^[\w|, ]+$/.test(matcher) ? slips : [])
    .filter(({ name, likely }) => isCapitalised(name) === isCapitalised(likely) && !namesIn(matcher).includes(likely))
    .map(({ name, likely }) =>
      warning('matcher-never', `${name} in the matcher "${matcher}" matches nothing`, `Write ${likely}.`),
    )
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
  const known = knownNames(spec)
  const slips = slipsIn(matcher, known, dialect)
  if (matched.length > 0) return lostNames(matcher, slips)
  const respell = slips.map(({ name, likely }) => `Write ${likely} for ${name}.`).join(' ')
  if (!hasCall(spec))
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
  // Only Claude Code reads spaces and commas as part of a list.
  const spaced =
    /[\s,]/.test(matcher) &&
    namesIn(matcher).some((name) => dialect.toolSubjects.some(({ names }) => names.includes(name)))
  return [warning('matcher-never', `${message} that DSH comes with`, spaced ? 'Put only | between names.' : fix)]
}

export function conditionFindings({ event, handler: { condition } }: Hook, dialect: Dialect): Finding[] {
  const spec = dialect.events[event]
  if (!condition || !spec) return []
  const at = { path: ['if'] }
  if (!hasCall(spec))
    return [{ ...error('if-without-call', `${event} has no tool call, so "if" is never met`, 'Remove "if".'), ...at }]
  const known = knownNames(spec)
  const tool = condition.trim().replace(/\(.*/s, '')
  if (known.includes(tool) || dialect.absentTools.includes(tool) || /^mcp__|^[\w*]*\*[\w*]*$/.test(tool)) return []
  const fix = `Write one rule, such as ${likelyOf(tool, known) ?? 'Bash'}(…).`
  return [{ ...warning('if-never', `"if" names no tool that DSH comes with: ${condition}`, fix), ...at }]
}
