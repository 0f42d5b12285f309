import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import { absolutePath, type Place, type SourceOptions } from '@dsh-hookbridge/hook-protocol'
import { realPath } from '@dsh-hookbridge/state-files'
import { readText } from './read-text.ts'

/** `folder`, then each folder above it. */
export function* foldersUpward(folder: string): Generator<string> {
  for (let current = folder; ; current = dirname(current)) {
    yield current
    if (current === dirname(current)) return
  }
}

export function locate(folder: string, options: SourceOptions, defaultMarkers: readonly string[]): Place {
  const cwd = realPath(folder)
  const userHome = { cwd, homeDir: options.env.HOME || homedir() }
  const homeDir = realPath(absolutePath(options.homeDir ?? '~', userHome))
  const homes = [homeDir, realPath(userHome.homeDir)]
  // In the home folder a marker such as `.claude` is the user's own config, not a sign of a project.
  const isMarked = (above: string) =>
    (options.projectRootMarkers ?? defaultMarkers).some(
      (marker) => (marker === '.git' || !homes.includes(above)) && existsSync(join(above, marker)),
    )
  const projectDir = options.projectDir
    ? realPath(absolutePath(options.projectDir, { cwd, homeDir }))
    : (foldersUpward(cwd).find(isMarked) ?? cwd)
  const checkout = foldersUpward(projectDir).find((above) => existsSync(join(above, '.git'))) ?? projectDir
  return { cwd, homeDir, projectDir, checkout, mainCheckout: mainCheckoutOf(checkout) ?? checkout }
}

/** Any folder can claim to be a worktree of a trusted checkout, so the claim counts only if that checkout agrees. */
function mainCheckoutOf(checkout: string): string | undefined {
  const pathIn = (file: string) =>
    realPath(
      resolve(
        dirname(file),
        readText(file)
          .replace(/^gitdir:/, '')
          .trim(),
      ),
    )
  try {
    const link = join(checkout, '.git')
    const entry = pathIn(link)
    const gitDir = dirname(dirname(entry))
    if (basename(dirname(entry)) !== 'worktrees' || pathIn(join(entry, 'gitdir')) !== link) return undefined
    return basename(gitDir) === '.git' ? dirname(gitDir) : undefined
  } catch {
    return undefined
  }
}
