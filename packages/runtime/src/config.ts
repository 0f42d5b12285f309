import { describeValue, isObject, lookUp } from '@dsh-hookbridge/hook-protocol'
import type { TrustMode } from '@dsh-hookbridge/trust'

export interface Config {
  readonly enabled: boolean
  readonly trust: TrustMode
  readonly configPath?: string
  readonly pluginRoot?: string
  readonly pluginDirs: readonly string[]
  readonly enableGlobal: boolean
  readonly homeDir?: string
  readonly projectDir?: string
  readonly projectRootMarkers?: readonly string[]
  readonly managedDir?: string
  readonly defaultTimeoutMs?: number
  readonly stderrSummaryMaxChars: number
  readonly maxStopBlocks?: number
  readonly sandboxMode: string
  readonly shellDialect: 'auto' | 'posix' | 'pwsh'
  readonly standby: boolean
  readonly allowLiftsSandbox: boolean
  readonly recordPayloads: boolean
  /** The home program's own folder. Each bridge has its own key for it. */
  readonly userDir?: string
  /** The model name that payloads give, in place of the session's. */
  readonly model?: string
}

/** The keys that only one bridge takes, each with the field that it sets. */
export type OwnKeys = Readonly<Record<string, 'userDir' | 'model'>>

interface Rule {
  readonly expected: string
  fits(value: unknown): boolean
}

const flag: Rule = { expected: 'true or false', fits: (value) => typeof value === 'boolean' }
const text: Rule = { expected: 'text', fits: (value) => typeof value === 'string' }
const texts: Rule = {
  expected: 'a list of texts',
  fits: (value) => Array.isArray(value) && value.every((item) => text.fits(item)),
}
const from = (least: number): Rule => ({
  expected: `a whole number, ${least} or more`,
  fits: (value) => Number.isSafeInteger(value) && (value as number) >= least,
})
const oneOf = (...choices: unknown[]): Rule => ({
  expected: `one of ${choices.map(describeValue).join(', ')}`,
  fits: (value) => choices.includes(value),
})

const RULES: Record<Exclude<keyof Config, OwnKeys[string]>, Rule> = {
  enabled: flag,
  trust: oneOf('ask', 'all', 'user'),
  configPath: text,
  pluginRoot: text,
  pluginDirs: texts,
  enableGlobal: flag,
  homeDir: text,
  projectDir: text,
  projectRootMarkers: texts,
  managedDir: text,
  defaultTimeoutMs: from(1),
  stderrSummaryMaxChars: from(0),
  maxStopBlocks: from(0),
  sandboxMode: oneOf('danger-full-access', 'session', '', 'workspace-write', 'read-only'),
  shellDialect: oneOf('auto', 'posix', 'pwsh'),
  standby: flag,
  allowLiftsSandbox: flag,
  recordPayloads: flag,
}

export const DEFAULT_CONFIG: Config = {
  enabled: true,
  trust: 'ask',
  pluginDirs: [],
  enableGlobal: true,
  stderrSummaryMaxChars: 500,
  sandboxMode: 'danger-full-access',
  shellDialect: 'auto',
  standby: true,
  allowLiftsSandbox: false,
  recordPayloads: false,
}

/** Someone who mistypes this key wanted their hooks confined, which the default does not do. */
const WHEN_MISTYPED: Partial<Config> = { sandboxMode: 'session' }

/** Never throws: a mistake in one key must not switch every guard off. The key is named, and left at a safe value. */
export function parseConfig(raw: unknown, ownKeys: OwnKeys = {}): { config: Config; problems: string[] } {
  const config: Record<string, unknown> = { ...DEFAULT_CONFIG }
  const problems = isObject(raw ?? {}) ? [] : [`it must be an object, got ${describeValue(raw)}`]
  for (const [key, value] of isObject(raw) ? Object.entries(raw) : []) {
    if (value === undefined || value === null) continue
    const own = lookUp(ownKeys, key)
    const rule = own ? text : lookUp(RULES, key)
    if (rule?.fits(value)) config[own ?? key] = value
    else if (!rule)
      problems.push(`unknown key "${key}"; the keys are ${Object.keys({ ...RULES, ...ownKeys }).join(', ')}`)
    else {
      config[key] = lookUp(WHEN_MISTYPED, key) ?? config[key]
      const instead = config[key] === undefined ? 'it is ignored' : `${JSON.stringify(config[key])} is used`
      problems.push(`${key} must be ${rule.expected}, got ${describeValue(value)}; ${instead}`)
    }
  }
  return { config: config as unknown as Config, problems }
}
