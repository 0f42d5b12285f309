import { existsSync, readdirSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { asText, type Env, isObject } from '@dsh-hookbridge/hook-protocol'
import { foldersUpward } from '@dsh-hookbridge/loader-kit'
import { type BridgeParts, configFor, dshHomeOf, parseConfig } from '@dsh-hookbridge/runtime'
import { ALL_PARTS } from '../dialects.ts'
import type { Fault } from '../faults.ts'
import { oneOf, UsageError } from '../usage.ts'
import { composeRows, COMPUTED, manifestIn, type Row } from './rows.ts'

export interface Mount {
  readonly parts: BridgeParts
  readonly config: unknown
}

export interface Profile {
  readonly name: string
  readonly folder: string
  readonly mounts: readonly Mount[]
  /** Whether a row of ours is there, and disabled. */
  readonly hasSwitchedOff: boolean
  /** Other plugins that run the same hooks. */
  readonly rivals: readonly Row[]
  readonly faults: readonly Fault[]
}

export const ALL_IN_ONE = 'dsh-hookbridge'
export const bridgePackageOf = (dialect: string): string => `@dsh-hookbridge/bridge-${dialect}`

const ROW_IDS = new Map([
  [ALL_IN_ONE, 'hookbridge'],
  ...ALL_PARTS.map(({ dialect: { name } }) => [bridgePackageOf(name), `hookbridge-${name}`] as const),
])
const RIVAL = /^(@deepseek-ai\/dsh-hooks-[^/]+|dsh-cc-hooks|dsh-bridges)(\/|$)/

export function profileNames(env: Env): string[] {
  const folder = join(dshHomeOf(env), 'profiles')
  return existsSync(folder) ? readdirSync(folder).filter((name) => existsSync(join(folder, name, 'package.json'))) : []
}

export function namedProfile(name: string, env: Env): Promise<Profile> {
  const names = profileNames(env)
  if (names.length === 0) throw new UsageError(`There is no DSH profile in ${join(dshHomeOf(env), 'profiles')}.`)
  return readProfile(oneOf('profile', name, names), env)
}

export async function readProfile(name: string, env: Env): Promise<Profile> {
  const folder = join(dshHomeOf(env), 'profiles', name)
  const { rows, faults } = await composeRows(dshHomeOf(env), folder, (bundle) => ROW_IDS.get(bundle))
  const live = rows.filter(isOn).map((row) => ({ ...row, name: packageOf(row, folder) }))
  const mounts = ALL_PARTS.flatMap((parts): Mount[] => {
    const own = live.find((row) => row.name === bridgePackageOf(parts.dialect.name))
    const row = own ?? live.find((each) => each.name === ALL_IN_ONE)
    if (!row) return []
    const report = (severity: Fault['severity'], message: string) => {
      // Each bridge of the all-in-one finds the same mistake, and then lists its own keys.
      if (!faults.some((fault) => fault.message.split(';')[0] === message.split(';')[0]))
        faults.push({ severity, file: row.file, line: row.line, message })
    }
    const known = withoutComputed(row.config, `the config of ${row.id}`, (what) =>
      report('warning', `${what} is a !!js expression, which only DSH works out; the default is used here`),
    )
    const config = own ? known : configFor(parts, ALL_PARTS, known)
    for (const problem of parseConfig(config, parts.source.configKeys).problems)
      report('error', `the config of ${row.id}: ${problem}`)
    return [{ parts, config }]
  })
  const hasSwitchedOff = rows.some((row) => !isOn(row) && ROW_IDS.has(packageOf(row, folder)))
  return { name, folder, mounts, hasSwitchedOff, rivals: live.filter((row) => RIVAL.test(row.name)), faults }
}

const isOn = ({ disabled, group }: Row): boolean => (!disabled || disabled === COMPUTED) && (!group || isOn(group))

/** A row may name an entry file, whose package is then that of the nearest manifest. */
function packageOf({ id, name }: Row, profileFolder: string): string {
  if (!/^(\.|\/|file:|[A-Z]:)/i.test(name)) return name
  const entry = name.startsWith('file:') ? fileURLToPath(name) : resolve(profileFolder, name)
  const owner = foldersUpward(dirname(entry))
    .map((folder) => asText(manifestIn(folder).name))
    .find(Boolean)
  const byId = [...ROW_IDS].find(([, rowId]) => rowId === id)?.[0]
  // A plugin of someone's own may lie anywhere below a checkout of the all-in-one.
  const isEntry = owner !== ALL_IN_ONE || /[/\\]index\.[jt]s$/.test(entry)
  return owner && isEntry && (ROW_IDS.has(owner) || !byId) ? owner : (byId ?? name)
}

function withoutComputed(value: unknown, what: string, onComputed: (what: string) => void): unknown {
  if (value === COMPUTED || (Array.isArray(value) && value.includes(COMPUTED))) {
    onComputed(what)
    return undefined
  }
  if (!isObject(value)) return value
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, withoutComputed(inner, `${key} in ${what}`, onComputed)]),
  )
}
