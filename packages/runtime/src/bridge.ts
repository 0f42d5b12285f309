import type { Dialect, Env, Executor, Source, SourceOptions } from '@dsh-hookbridge/hook-protocol'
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
  readonly #lifetime = new AbortController()

  constructor(parts: BridgeParts, rawConfig?: unknown, env: Env = process.env) {
    const { config, problems } = parseConfig(rawConfig, parts.source.configKeys)
    this.dialect = parts.dialect
    this.source = parts.source
    this.config = config
    this.configProblems = problems
    this.executors = parts.executors(config)
    this.env = env
    this.stateDir = stateDirOf(env)
    this.history = new History(this.stateDir)
  }

  /** Aborts when the bridge is disposed. */
  get lifetime(): AbortSignal {
    return this.#lifetime.signal
  }

  /** A plugin folder that several bridges list belongs to the one with the strongest claim. */
  sourceOptions(peers: readonly Bridge[], resolvePath: (path: string) => string): SourceOptions {
    const isMine = (folder: string) =>
      !peers.some(
        ({ config, source }) =>
          config.pluginDirs.some((other) => resolvePath(other) === folder) &&
          source.claimOn(folder) > this.source.claimOn(folder),
      )
    return { ...this.config, env: this.env, pluginDirs: this.config.pluginDirs.map(resolvePath).filter(isMine) }
  }

  /** Ends every run and every process on standby. */
  async dispose(): Promise<void> {
    this.#lifetime.abort()
    await Promise.allSettled(this.executors.map(async (executor) => executor.dispose?.()))
    await this.history.flush()
  }
}
