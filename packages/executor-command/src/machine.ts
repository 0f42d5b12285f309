import { existsSync } from 'node:fs'
import { userInfo } from 'node:os'

/** What the choice of a shell depends on. */
export interface Machine {
  readonly platform: NodeJS.Platform
  readonly exists: (path: string) => boolean
  readonly loginShell: () => string
}

let loginShell: string | undefined

export const thisMachine: Machine = {
  platform: process.platform,
  exists: existsSync,
  loginShell() {
    try {
      return (loginShell ??= userInfo().shell ?? '')
    } catch {
      // A container may run as a user id that has no account.
      return (loginShell = '')
    }
  },
}

/** Like Codex, this passes over a login shell that may not speak POSIX, such as fish or nologin. */
export function accountShell(machine: Machine): string {
  const login = [machine.loginShell()].filter((path) => /\/(ba|z)?sh$/.test(path))
  const names = machine.platform === 'darwin' ? ['zsh', 'bash'] : ['bash', 'zsh']
  const usual = names.flatMap((name) => [`/bin/${name}`, `/usr/bin/${name}`])
  return [...login, ...usual].find(machine.exists) ?? '/bin/sh'
}
