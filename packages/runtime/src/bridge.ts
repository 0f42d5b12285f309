import {
  absolutePath,
  type Dialect,
  type Env,
  type Executor,
  type Source,
  type SourceOptions,
} from '@dsh-hookbridge/hook-protocol'
import { realPath } from '@dsh-hookbridge/state-files'
import { type Config, parseConfig } from './config.ts'
import { History } from './history.ts'
import { stateDirOf } from './state-dir.ts'

/** All that one dialect needs in order to run. */
export interface BridgeParts {
  readonly dialect: Dialect
  readonly source: Source
  executors(config: Config): Executor[]
}

/** One dialect with its config, for as long as it is mounted. Sessions share it. */
export class Bridge {
  readonly dialect: Dialect
  readonly source: Source
  readonly config: Config
  readonly configProblems: readonly string[]
  readonly executors: readonly Executor[]
  /** Read afresh for each run, so pass `process.env` itself. */
  readonly env: Env
  readonly stateDir: string
  readonly history: History
  readonly #launchDir: string
  readonly #lifetime = new AbortController()

  constructor(parts: BridgeParts, rawConfig?: unknown, env: Env = process.env, launchDir = process.cwd()) {
    const { config, problems } = parseConfig(rawConfig, parts.source.configKeys)
    this.dialect = parts.dialect
    this.source = parts.source
    this.config = config
    this.configProblems = problems
    this.executors = parts.executors(config)
    this.env = env
    this.#launchDir = realPath(launchDir)
    this.stateDir = stateDirOf(env)
    this.history = new History(this.stateDir)
  }

  /** Aborts when the bridge is disposed. */
  get lifetime(): AbortSignal {
    return this.#lifetime.signal
  }

  /**
   * Relative paths start where the program was launched, not in each session's folder: what they name runs unasked, so they
   * must not reach into every repository that is opened. A plugin folder that several bridges list goes to the strongest claim.
   */
  sourceOptions(peers: readonly Bridge[], homeDir: string): SourceOptions {
    const absolute = (path: string) => absolutePath(path, { cwd: this.#launchDir, homeDir })
    const isMine = (folder: string) =>
      !peers.some(
        ({ config, source }) =>
          config.pluginDirs.map(absolute).includes(folder) && source.claimOn(folder) > this.source.claimOn(folder),
      )
    const { configPath, pluginRoot, pluginDirs, userDir } = this.config
    return {
      ...this.config,
      env: this.env,
      configPath: configPath && absolute(configPath),
      pluginRoot: pluginRoot && absolute(pluginRoot),
      userDir: userDir && absolute(userDir),
      pluginDirs: pluginDirs.map(absolute).filter(isMine),
    }
  }

  /** Ends every run and every process on standby. */
  async dispose(): Promise<void> {
    this.#lifetime.abort()
    await Promise.allSettled(this.executors.map(async (executor) => executor.dispose?.()))
    await this.history.flush()
  }
}
