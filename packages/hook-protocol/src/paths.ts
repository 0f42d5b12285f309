import { resolve, sep } from 'node:path'

/** An absolute path, with `~` and `..` resolved. */
export function absolutePath(path: string, { cwd, homeDir }: { cwd: string; homeDir: string }): string {
  return /^~($|[/\\])/.test(path) ? resolve(homeDir, `.${path.slice(1)}`) : resolve(cwd, path)
}

/** Windows does not tell upper case from lower. */
const comparable = (path: string) => (sep === '/' ? resolve(path) : resolve(path).toLowerCase())

/** Whether `path` is `folder` or lies below it. */
export function isInside(folder: string, path: string): boolean {
  const [outer, inner] = [comparable(folder), comparable(path)]
  return inner === outer || inner.startsWith(outer.endsWith(sep) ? outer : outer + sep)
}
