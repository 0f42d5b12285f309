import { existsSync } from 'node:fs'
import { join } from 'node:path'
import {
  asList,
  asObject,
  asText,
  type Diagnostic,
  type Dialect,
  type JsonObject,
  lookUp,
  pathText,
  type ValuePath,
} from '@dsh-hookbridge/hook-protocol'
import { ConfigReader, repeatedKeys } from '@dsh-hookbridge/loader-kit'
import type { HookSet } from '@dsh-hookbridge/runtime'
import { DIALECTS } from '../dialects.ts'
import { likelyOf } from '../usage.ts'
import { error, type Finding, warning } from './finding.ts'

/** Where people put a hooks file that is never read, with the file that is. */
const MISPLACED: Record<string, Record<string, string>> = {
  'claude-code': { '.claude/hooks.json': '.claude/settings.json', '.claude/setting.json': '.claude/settings.json' },
  codex: { '.codex/hooks/hooks.json': '.codex/hooks.json' },
}

const valueAt = (content: unknown, path: ValuePath) =>
  path.reduce((value, key) => (typeof key === 'number' ? asList(value)[key] : asObject(value)[key]), content)

const fieldsOf = ({ handlerFields }: Dialect) => [...new Set(Object.values(handlerFields).flat())]

/** The first key that is not one of `known` and looks like one that is missing. */
function slipIn(value: unknown, known: readonly string[]): { key: string; likely: string } | undefined {
  const keys = Object.keys(asObject(value))
  const missing = known.filter((name) => !keys.includes(name))
  return keys
    .filter((key) => !known.includes(key))
    .flatMap((key) => [likelyOf(key, missing) ?? []].flat().map((likely) => ({ key, likely })))[0]
}

/** What is wrong with the files themselves, before any hook is looked at. */
export async function fileFindings({ bridge: { dialect }, lineup, place }: HookSet): Promise<Finding[]> {
  const reader = new ConfigReader(dialect)
  const findings: Finding[] = []
  const layers = Map.groupBy(lineup.declared, ({ origin }) => origin.file)
  const diagnostics = Map.groupBy(lineup.diagnostics, ({ file }) => file)
  for (const file of new Set([...diagnostics.keys(), ...layers.keys()])) {
    const content = (await reader.read(file)) ?? {}
    const hooks = layers.get(file)?.flatMap((layer) => layer.hooks) ?? []
    const groups = new Map(hooks.map(({ path }) => [pathText(path.slice(0, -2)), path.slice(0, -2)]))
    const ofFile = [
      ...(diagnostics.get(file) ?? []).map((diagnostic) => explained(diagnostic, content, dialect)),
      ...[...groups.values()].flatMap((path) => groupFindings(asObject(valueAt(content, path)), path, dialect)),
      ...(hooks.length === 0 ? topFindings(content) : []),
      ...(await hiddenByRepeats(file, dialect)),
    ]
    findings.push(...ofFile.map((finding) => ({ ...finding, file })))
  }
  for (const [wrong, right] of Object.entries(MISPLACED[dialect.name] ?? {})) {
    const file = join(place.projectDir, wrong)
    if (existsSync(file) && !layers.has(file))
      findings.push({ ...warning('misplaced', 'this file is never read', `Move its hooks to ${right}.`), file })
  }
  return findings
}

function explained(diagnostic: Diagnostic, content: JsonObject, dialect: Dialect): Finding {
  const { message, path = [], line } = diagnostic
  const as = (code: string, fix: string) => ({ ...diagnostic, code, fix })
  if (line) return as('syntax', 'Correct it. Until then nothing in this file counts.')
  if (message.endsWith(`is not a ${dialect.title} event`))
    return as('unknown-event', eventFix(asText(path.at(-1)), dialect))
  if (message.endsWith('not installed')) return as('plugin-missing', `Install it in ${dialect.title}, or disable it.`)
  if (message.endsWith('inside "hooks"')) return as('invalid', 'Put the events in a "hooks" object.')
  if (path.length === 0) return as('unreadable', 'Correct the file, or what names it.')

  const isGroup = path.at(-1) === 'hooks'
  const holder = valueAt(content, isGroup ? path.slice(0, -1) : path)
  const slip = slipIn(holder, isGroup ? ['hooks', 'matcher'] : fieldsOf(dialect))
  if (slip) return as('unknown-field', `Rename "${slip.key}" to "${slip.likely}".`)
  const shape = '[{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}]'
  return as('invalid', `Correct that value; it is left out until then. An event holds ${shape}.`)
}

function eventFix(event: string, dialect: Dialect): string {
  const home = DIALECTS.find(({ events, uncarriedEvents }) => lookUp(events, event) ?? lookUp(uncarriedEvents, event))
  if (home) return `Only ${home.title} has it: move the hook to that program's config.`
  const names = Object.keys(dialect.events)
  const likely = likelyOf(event, [...names, ...Object.keys(dialect.uncarriedEvents)])
  return likely ? `Rename it to ${likely}.` : `Use one of ${names.join(', ')}.`
}

function groupFindings(group: JsonObject, path: ValuePath, dialect: Dialect): Finding[] {
  const slip = slipIn(group, ['matcher', 'hooks'])
  const misplaced = fieldsOf(dialect).filter((field) => field in group)
  const ignored = (key: string, effect: string, fix: string) => ({
    ...warning('unknown-field', `"${key}" is ignored here${effect}`, fix),
    path: [...path, key],
  })
  return [
    ...(slip ? [ignored(slip.key, ', so the group matches everything', `Rename it to "${slip.likely}".`)] : []),
    ...misplaced.map((key) => ignored(key, '', 'Move it into the handler, beside "command".')),
  ]
}

function topFindings(content: JsonObject): Finding[] {
  const slip = slipIn(content, ['hooks'])
  if (!slip || typeof content[slip.key] !== 'object' || !/^h/i.test(slip.key)) return []
  return [{ ...error('unknown-field', `"${slip.key}" is never read`, 'Rename it to "hooks".'), path: [slip.key] }]
}

async function hiddenByRepeats(file: string, dialect: Dialect): Promise<Finding[]> {
  return (await repeatedKeys(file)).flatMap(({ path, line, laterLine }) => {
    const [first, last] = [asText(path[0]), asText(path.at(-1))]
    if (first !== 'hooks' && !lookUp(dialect.events, first)) return []
    const hidesHooks = last === 'hooks' || last === 'command' || lookUp(dialect.events, last)
    const message = `${pathText(path)} is given again on line ${laterLine}, so this one is lost`
    return { ...(hidesHooks ? error : warning)('repeated-key', message, 'Merge the two into one.'), line }
  })
}
