import { asObject, describeValue, isObject, type JsonObject, messageOf } from '@dsh-hookbridge/hook-protocol'
import type { Location } from '../location.ts'
import { oneOf, UsageError } from '../usage.ts'
import { readYaml } from '../yaml-file.ts'
import type { Files } from './call.ts'
import { type Expectation, expectationOf } from './expectation.ts'
import { EVENT_KEYS, type Happening, happeningOf } from './occurrence.ts'
import type { TrialOptions } from './trial.ts'

export interface Case extends Location {
  readonly name: string
  readonly happening: Happening
  readonly options: TrialOptions
  readonly expect: Expectation
}

type Folders = Omit<Files, 'readFile'>

const camelCase = (key: string) => key.replace(/-(\w)/g, (_dash, letter: string) => letter.toUpperCase())
const KEYS = ['name', 'event', 'expect', ...EVENT_KEYS.map(camelCase)]

/** Throws with every fault in the file, so that none of its cases runs unless all make sense. */
export async function readCases(file: string, folders: Folders, where: (at: Location) => string): Promise<Case[]> {
  const { value, fault, lineAt } = await readYaml(file)
  if (fault) throw new UsageError(`${where(fault)}: ${fault.message}`)
  const isWrapped = isObject(value) && Object.keys(value).every((key) => key === 'cases' || key === '$schema')
  const entries = isWrapped ? value.cases : value
  if (!Array.isArray(entries) || entries.length === 0)
    throw new UsageError(
      `${where({ file })}: it must hold a list of at least one case. See \`hookbridge test --help\`.`,
    )

  const problems: string[] = []
  const cases = entries.flatMap((entry: unknown, index) => {
    const at = { file, line: lineAt(isWrapped ? ['cases', index] : [index]) }
    try {
      if (!isObject(entry)) throw new UsageError(`A case must be an object, got ${describeValue(entry)}.`)
      return { ...caseOf(entry, folders), ...at }
    } catch (error) {
      problems.push(`${where(at)}: ${messageOf(error)}`)
      return []
    }
  })
  if (problems.length > 0) throw new UsageError(problems.join('\n'))
  return cases
}

/** The value as it would be written on the command line. */
function optionText(key: string, value: unknown): string | undefined {
  if (value === undefined || typeof value === 'string') {
    if (key !== 'continued' || value === undefined) return value
  } else if (key === 'continued' ? typeof value === 'boolean' : value !== null) return JSON.stringify(value)
  throw new UsageError(`${key} must be ${key === 'continued' ? 'true or false' : 'given a value'}.`)
}

function caseOf(entry: JsonObject, folders: Folders): Omit<Case, keyof Location> {
  for (const key of Object.keys(entry)) oneOf('key', key, KEYS)
  const event = optionText('event', entry.event)
  if (!event) throw new UsageError('A case needs an event.')
  const given = Object.fromEntries(EVENT_KEYS.map((key) => [key, optionText(key, entry[camelCase(key)])]))
  return {
    name: optionText('name', entry.name) || [event, given.tool, given.input ?? given.prompt].filter(Boolean).join(' '),
    happening: happeningOf(event, given, folders),
    options: { skill: given.skill, tool: given.tool },
    expect: expectationOf(typeof entry.expect === 'string' ? { verdict: entry.expect } : asObject(entry.expect)),
  }
}
