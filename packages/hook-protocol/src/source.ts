import type { Allowlists } from './executor.ts'
import type { Diagnostic, Hook, Origin } from './hook.ts'
import type { Env, JsonObject, ValuePath } from './json.ts'

/** What one file contributes. Plain JSON, so that a trusted one can be stored. */
export interface Layer {
  readonly origin: Origin
  readonly hooks: readonly Hook[]
  /** The other keys that the loader reads from the file, such as `env` and off switches. */
  readonly settings: JsonObject
  /** A project's file that is read only once a session comes to it, and is therefore trusted on its own. */
  readonly standalone?: boolean
}

/** Where a session stands. It is worked out once, so that nothing written later can move it. */
export interface Place {
  readonly cwd: string
  readonly homeDir: string
  readonly projectDir: string
  /** The root of the repository or worktree; outside git, the project folder. */
  readonly checkout: string
  /** For a linked worktree, the checkout that it belongs to; otherwise `checkout`. */
  readonly mainCheckout: string
}

export interface SourceOptions {
  readonly env: Env
  readonly homeDir?: string
  readonly projectDir?: string
  readonly projectRootMarkers?: readonly string[]
  readonly enableGlobal?: boolean
  readonly configPath?: string
  readonly pluginRoot?: string
  readonly pluginDirs?: readonly string[]
  /** The home program's own folder, in place of `~/.claude` or `~/.codex`. */
  readonly userDir?: string
  /** Where the machine's managed config lies, in place of the platform's folder. */
  readonly managedDir?: string
}

export interface Reading {
  /** In config order. Nothing here has been trusted yet. */
  readonly layers: readonly Layer[]
  readonly diagnostics: readonly Diagnostic[]
  /** Files that exist but could not be read or parsed. */
  readonly unreadable: readonly string[]
  /** The folder of the user's own config. */
  readonly userDir: string
  /** Whether the home program records the project as trusted. */
  trustedAtHome(): Promise<boolean>
  /** The paths that were read or looked for and have changed since. */
  changedFiles(): string[]
}

/** Layers, combined. */
export interface Combination {
  readonly hooks: readonly Hook[]
  readonly env: Env
  readonly allowlists: Allowlists
}

/** Finds and reads one program's config. It never writes. */
export interface Source {
  /** The folders, relative to a project, in which people keep hook code. */
  readonly hookFolders: readonly string[]
  /** Whether the home program picks up edits in a running session. */
  readonly live: boolean
  readonly readsSkills: boolean
  /** The config keys that only this program's bridge takes, each with the setting that it stands for. */
  readonly configKeys: Readonly<Record<string, 'userDir' | 'model'>>
  locate(cwd: string, options: SourceOptions): Place
  /** `skills` are the files of the skills that a session has invoked. */
  read(place: Place, options: SourceOptions, skills?: readonly string[]): Promise<Reading>
  /** Applies off switches and rank to the layers that were let in. */
  combine(layers: readonly Layer[]): Combination
  /** How strongly a plugin folder is this program's. Where several list one folder, the highest has it. */
  claimOn(pluginDir: string): number
  /** Whether a hooks file that could be any program's is this one's, by its path. */
  claimsFile?(path: string): boolean
  /** The line of a value in one of its files. */
  lineOf(file: string, path: ValuePath): Promise<number | undefined>
}
