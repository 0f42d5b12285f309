import { basename, dirname, extname, join, resolve, sep } from 'node:path'
import { type Env, type Handler, type Hook, isInside, type Place } from '@dsh-hookbridge/hook-protocol'
import { startedBy } from '@dsh-hookbridge/shell-words'
import { realPath } from '@dsh-hookbridge/state-files'
import { storedPath } from './content.ts'
import { FileDigests } from './file-digests.ts'
import type { Answer } from './ledger.ts'

/** A hook's handler as it would be started, and its whole environment. */
export type Launcher = (hook: Hook) => { readonly handler: Handler; readonly env: Env }

/** The scripts that a hook runs, as far as its command shows. */
export function scriptsOf({ handler, env }: ReturnType<Launcher>, { cwd, checkout }: Place) {
  if (handler.type !== 'command') return { programs: [], scripts: [] }
  const command = (process.platform === 'win32' && handler.windowsCommand) || handler.command
  return startedBy(
    { command, args: handler.args },
    { env, cwd, outputs: { 'git rev-parse --show-toplevel': checkout } },
  )
}

/** The code in the workspace that hooks run, which the model can write to. */
export class WorkspaceCode {
  readonly #place: Place
  readonly #roots: readonly string[]
  readonly #hookFolders: readonly string[]
  readonly #launcher: Launcher
  readonly #digests = new FileDigests()
  readonly #reach = new WeakMap<Hook, { scripts: string[]; folders: string[] }>()
  #elsewhere: { cwd: string; code: WorkspaceCode } | undefined

  constructor(place: Place, hookFolders: readonly string[], launcher: Launcher) {
    this.#place = place
    this.#roots = [...new Set([place.checkout, place.projectDir, place.cwd])]
    this.#hookFolders = hookFolders
    this.#launcher = launcher
  }

  /** From another working folder, a relative path names another script. */
  seenFrom(cwd = this.#place.cwd): WorkspaceCode {
    if (cwd === this.#place.cwd) return this
    if (this.#elsewhere?.cwd !== cwd) {
      this.#elsewhere = {
        cwd,
        code: new WorkspaceCode({ ...this.#place, cwd: realPath(cwd) }, this.#hookFolders, this.#launcher),
      }
    }
    return this.#elsewhere.code
  }

  /** `path` as it lies in the workspace, by name or through a link. */
  inWorkspace(path: string): string | undefined {
    const holds = (candidate: string) => this.#roots.some((root) => isInside(root, candidate))
    return holds(path) ? path : [realPath(path)].find(holds)
  }

  /** The scripts that a hook runs, and the folders whose code those may load. */
  reachOf(hook: Hook): { scripts: string[]; folders: string[] } {
    let reach = this.#reach.get(hook)
    if (reach) return reach
    const launch = this.#launcher(hook)
    const scripts = scriptsOf(launch, this.#place).scripts.flatMap(({ path }) => this.inWorkspace(path) ?? [])
    const words =
      launch.handler.type === 'command' ? [launch.handler.command, ...(launch.handler.args ?? [])].join(' ') : ''
    const folders = new Set<string>()
    for (const name of this.#hookFolders) {
      const marker = `${sep}${join(name)}${sep}`
      for (const script of scripts)
        if (script.includes(marker)) folders.add(script.slice(0, script.lastIndexOf(marker) + marker.length - 1))
      // A command can reach the folder in ways that its text does not spell out as a script.
      const mayLoad = hook.origin.scope === 'project' ? scripts.length > 0 || words.includes(name) : false
      if (mayLoad) folders.add(join(this.#place.projectDir, name))
    }
    const home = hook.origin.plugin?.root ?? hook.origin.skill
    const ownFolder = home && words && this.inWorkspace(home)
    if (ownFolder) folders.add(isInside(ownFolder, this.#place.cwd) ? join(ownFolder, 'hooks') : ownFolder)
    this.#reach.set(hook, (reach = { scripts: [...new Set(scripts)], folders: [...folders] }))
    return reach
  }

  /** The digest of every file that these hooks may run. With `wholeFolders`, of all the project's hook code. */
  snapshot(hooks: readonly Hook[], wholeFolders: boolean): Record<string, string> {
    const reaches = hooks.map((hook) => this.reachOf(hook))
    const projectFolders =
      wholeFolders && hooks.length > 0 ? this.#hookFolders.map((name) => join(this.#place.projectDir, name)) : []
    const folders = new Set([...projectFolders, ...reaches.flatMap((reach) => reach.folders)])
    const paths = [
      ...reaches.flatMap((reach) => reach.scripts),
      ...[...folders].flatMap((folder) => this.#digests.codeIn(folder)),
    ]
    const files: Record<string, string> = {}
    for (const path of new Set(paths)) {
      const { digest } = this.#digests.of(path)
      if (digest) files[storedPath(path, this.#place)] = digest
    }
    return files
  }

  /** Of `paths`, stored ones, those that are not as `answer` has them. */
  differences(answer: Answer, paths: Iterable<string>): string[] {
    return [...new Set(paths)].filter(
      (path) => this.#digests.of(resolve(this.#place.checkout, path)).digest !== answer.files[path],
    )
  }

  /**
   * The changed files that a hook depends on. The entry script of another trusted hook is no concern of this one, unless
   * this one's own code names it.
   */
  changesUnder(hook: Hook, answer: Answer, fellows: readonly Hook[]): string[] {
    const { scripts, folders } = this.reachOf(hook)
    const absolute = (path: string) => resolve(this.#place.checkout, path)
    const known = Object.keys(answer.files).filter((path) => folders.some((folder) => isInside(folder, absolute(path))))
    const present = [...scripts, ...folders.flatMap((folder) => this.#digests.codeIn(folder))]
    const changed = this.differences(answer, [...present.map((path) => storedPath(path, this.#place)), ...known])
    if (changed.length === 0) return changed

    const others = new Set(
      fellows.flatMap((fellow) => this.reachOf(fellow).scripts).filter((script) => !scripts.includes(script)),
    )
    const loaded = new Set(scripts)
    for (const path of loaded) {
      const text = this.#digests.of(path).text ?? ''
      for (const candidate of [...present, ...others]) if (names(text, candidate)) loaded.add(candidate)
    }
    return changed.filter((path) => !others.has(absolute(path)) || loaded.has(absolute(path)))
  }
}

/** Whether code names a file: in full, or by its stem in an import. */
function names(code: string, path: string): boolean {
  const stem = basename(path, extname(path))
  const module = /^(index|__init__)$/.test(stem) ? basename(dirname(path)) : stem
  if (code.includes(basename(path))) return true
  return code
    .split('\n')
    .some((line) => /\b(import|require|from)\b/.test(line) && line.split(/[^\w-]+/).includes(module))
}
