import { createHash } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { extname, join } from 'node:path'
import { isCodeFile } from '@dsh-hookbridge/shell-words'
import { stampOf, statOf } from '@dsh-hookbridge/state-files'

interface FileFacts {
  readonly digest?: string
  /** Kept for small files, to see which other scripts they name. */
  readonly text?: string
}

/** Folders that hooks and package managers fill. */
const GENERATED = /^(node_modules|__pycache__|\.?venv|\.git|\.?\w*_?cache|logs?)$/
const DEEPEST_FOLDER = 8
const LARGEST_TEXT = 1024 * 1024
/** A larger file counts by its stamp, so any touch is a change. */
const LARGEST_HASHED = 256 * 1024 * 1024

/** What files hold right now. A file is read again only once its stamp has changed. */
export class FileDigests {
  readonly #files = new Map<string, { stamp: string; value: FileFacts }>()
  readonly #folders = new Map<string, { stamp: string; value: { files: string[]; folders: string[] } }>()

  of(path: string): FileFacts {
    return cached(this.#files, path, (stamp) => {
      const stats = statOf(path)
      if (!stats || stats.isDirectory()) return {}
      try {
        if (!stats.isFile() || stats.size > LARGEST_HASHED) return { digest: stamp }
        const bytes = readFileSync(path)
        return {
          digest: createHash('sha256').update(bytes).digest('hex'),
          text: stats.size > LARGEST_TEXT ? undefined : bytes.toString(),
        }
      } catch {
        return { digest: stamp }
      }
    })
  }

  /** The code below a folder. Logs, caches and other data are not code. */
  codeIn(folder: string, depth = 0): string[] {
    const { files, folders } = cached(this.#folders, folder, () => {
      const paths = statOf(folder)?.isDirectory()
        ? readdirSync(folder)
            .filter((name) => !GENERATED.test(name))
            .map((name) => join(folder, name))
        : []
      const { folders = [], files = [] } = Object.groupBy(paths, (path) =>
        statOf(path)?.isDirectory() ? 'folders' : 'files',
      )
      return {
        folders,
        files: files.filter((path) => isCodeFile(path) || !extname(path) || /[/\\]package\.json$/.test(path)),
      }
    })
    const code = files.filter((path) => extname(path) || this.of(path).text?.startsWith('#!'))
    return depth < DEEPEST_FOLDER ? [...code, ...folders.flatMap((inner) => this.codeIn(inner, depth + 1))] : code
  }
}

function cached<T>(cache: Map<string, { stamp: string; value: T }>, path: string, compute: (stamp: string) => T): T {
  const stamp = stampOf(path)
  let entry = cache.get(path)
  if (entry?.stamp !== stamp) cache.set(path, (entry = { stamp, value: compute(stamp) }))
  return entry.value
}
