import { join } from 'node:path'
import type { Setup } from '../../scenario.ts'

/** The folder whose `node_modules` holds the DSH that the tests run on. */
export const DEFAULT_INSTALL = join(import.meta.dirname, '../../..')

const built = (name: string) => join(DEFAULT_INSTALL, '..', name, 'lib/index.js')

export const CLAUDE_CODE_BRIDGE = built('bridge-claude-code')
export const CODEX_BRIDGE = built('bridge-codex')
export const INVARIANT_PLUGIN = built('invariant')

/** The plugin config under which a hook runs as the originals' drivers run it. */
export const AS_AT_HOME = { trust: 'all', allowLiftsSandbox: true }

export interface Plugin {
  /** An entry file's absolute path, or a package that is installed beside DSH. */
  name: string
  config?: object
}

/** A row of `cordis.patch.yml`. */
export interface Row {
  id: string
  [key: string]: unknown
}

/** The keys taken from `Setup` replace the workspace's own for this run. Strings may use the placeholders. */
export interface DshOptions extends Omit<Setup, 'files' | 'projectName' | 'cwd' | 'plugins' | 'http'> {
  /** The plugins under test. Each also gets the workspace's hook plugins as `pluginDirs`. Default: none. */
  plugins?: Plugin[]
  /** More rows to insert, ahead of the plugins. */
  extraRows?: Row[]
  /** Changes to existing rows. */
  patches?: Row[]
  /** Mount DSH's invariant registry and our companion. */
  invariants?: boolean
  /** `false` starts a new session although the workspace has one. */
  resume?: boolean
  /** Default: `headless`. */
  profile?: string
  /** DSH's whole command line, in place of the profile and a prompt: for the web app, or `dsh plugin`. */
  args?: string[]
  /** A folder whose `node_modules` holds DSH. */
  install?: string
  /** How long one process may run. Default: a minute. */
  limitMs?: number
}
