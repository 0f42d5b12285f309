import { isAbsolute, relative, resolve, sep } from 'node:path'

/** An absolute path, with `~` and `..` resolved. */
export function absolutePath(path: string, { cwd, homeDir }: { cwd: string; homeDir: string }): string {
  return /^~($|[/\\])/.test(path) ? resolve(homeDir, `.${path.slice(1)}`) : resolve(cwd, path)
}

/** Whether `path` is `folder` or lies below it. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path)
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way)
}
