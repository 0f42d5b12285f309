import { resolve } from 'node:path'
import type { Occurrence } from '@dsh-hookbridge/hook-protocol'
import type { HookSession } from '@dsh-hookbridge/runtime'
import type { FSWatcher } from 'chokidar'

const SETTLE_MS = 100

/** Watches the files that one session's hooks name, in their config or in their output. */
export class FileWatch {
  readonly #hooks: HookSession
  readonly #onChange: (change: Occurrence<'file-change'>) => void
  #asked: readonly string[] = []
  #watched = ''
  #watcher: FSWatcher | undefined
  #updating = Promise.resolve()
  #closed = false

  constructor(hooks: HookSession, onChange: (change: Occurrence<'file-change'>) => void) {
    this.#hooks = hooks
    this.#onChange = onChange
  }

  /** Resolves once changes are seen. `asked` replaces the paths that hooks have asked for in their output. */
  update(cwd: string, asked = this.#asked): Promise<void> {
    this.#asked = asked
    const isHeard = !this.#closed && this.#hooks.hears('file-change')
    const named = isHeard
      ? this.#hooks.sets.flatMap(({ bridge, lineup }) =>
          lineup.active.flatMap((hook) => bridge.dialect.watchedFiles?.(hook) ?? []),
        )
      : []
    const paths = [...new Set([...named, ...(isHeard ? asked : [])].map((path) => resolve(cwd, path)))]
    if (paths.join('\0') === this.#watched) return this.#updating
    this.#watched = paths.join('\0')
    return (this.#updating = this.#updating.then(() => this.#watch(paths)))
  }

  close(): Promise<void> {
    this.#closed = true
    return this.update('.')
  }

  async #watch(paths: string[]): Promise<void> {
    await this.#watcher?.close()
    this.#watcher = undefined
    if (paths.length === 0) return
    const { watch } = await import('chokidar')
    const watcher = watch(paths, {
      ignoreInitial: true,
      awaitWriteFinish: { stabilityThreshold: SETTLE_MS, pollInterval: SETTLE_MS / 4 },
    })
    this.#watcher = watcher
    for (const change of ['add', 'change', 'unlink'] as const)
      watcher.on(change, (path) => this.#onChange({ kind: 'file-change', path, change }))
    watcher.on('error', (error) =>
      this.#hooks.notifier.once('error', `A file that a hook names cannot be watched: ${String(error)}`),
    )
    await new Promise<unknown>((ready) => watcher.once('ready', () => ready(undefined)).once('error', ready))
  }
}
