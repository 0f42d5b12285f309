import { win32 } from 'node:path'
import type { Env } from '@dsh-hookbridge/hook-protocol'
import type { Machine } from './machine.ts'
import { isFolderVariable } from './placeholders.ts'

/** Names of variables have no case on Windows. */
const variable = (env: Env, name: string) => Object.entries(env).findLast(([key]) => key.toUpperCase() === name)?.[1]

const system32 = (env: Env) => win32.join(variable(env, 'SYSTEMROOT') ?? 'C:\\Windows', 'System32')

/** Relative entries are left out: they would find programs in the workspace. */
function onPath(env: Env, name: string, { exists }: Machine): string[] {
  const folders = (variable(env, 'PATH') ?? '').replaceAll('"', '').split(';')
  return folders
    .filter((folder) => win32.isAbsolute(folder))
    .map((folder) => win32.join(folder, name))
    .filter(exists)
}

/** Found by way of Git, since the first `bash.exe` on PATH is usually the stub that starts WSL. */
export function gitBash(env: Env, machine: Machine): string {
  const chosen = variable(env, 'CLAUDE_CODE_GIT_BASH_PATH')
  if (chosen && machine.exists(chosen)) return chosen
  if (chosen) throw new Error(`CLAUDE_CODE_GIT_BASH_PATH names ${chosen}, which does not exist`)

  const local = variable(env, 'LOCALAPPDATA')
  const programs = [variable(env, 'PROGRAMFILES'), variable(env, 'PROGRAMFILES(X86)'), local && `${local}\\Programs`]
  const roots = [
    ...onPath(env, 'git.exe', machine).flatMap((git) => [`${git}\\..\\..`, `${git}\\..\\..\\..`]),
    ...programs.flatMap((folder) => (folder ? [`${folder}\\Git`] : [])),
  ]
  const found = roots.map((root) => win32.join(root, 'bin', 'bash.exe')).find(machine.exists)
  if (!found) throw new Error('Git Bash was not found: install Git for Windows, or set CLAUDE_CODE_GIT_BASH_PATH')
  return found
}

export function windowsPowerShell(env: Env, machine: Machine): string {
  return onPath(env, 'pwsh.exe', machine)[0] ?? win32.join(system32(env), 'WindowsPowerShell', 'v1.0', 'powershell.exe')
}

/** Bash drops backslashes wherever it reads a value twice. `C:/x` means the same to it and to native programs. */
export function withForwardSlashRoots(env: Env): Env {
  return Object.fromEntries(
    Object.entries(env).map(([name, value]) => [name, isFolderVariable(name) ? value?.replaceAll('\\', '/') : value]),
  )
}

/** Windows has no process groups to signal. */
export function treeKiller(pid: number, env: Env): { file: string; args: string[] } {
  return { file: win32.join(system32(env), 'taskkill.exe'), args: ['/pid', String(pid), '/t', '/f'] }
}
