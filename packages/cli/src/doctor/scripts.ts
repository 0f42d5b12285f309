import { accessSync, closeSync, constants, existsSync, openSync, readSync, statSync } from 'node:fs'
import { basename, isAbsolute, relative, resolve } from 'node:path'
import type { Env, Place } from '@dsh-hookbridge/hook-protocol'
import { shortPath } from '@dsh-hookbridge/runtime'
import { quoteWord } from '@dsh-hookbridge/shell-words'
import which from 'which'
import { error, type Finding, warning } from './finding.ts'

const LONGEST_FIRST_LINE = 512

const lookUps = new WeakMap<Place, Map<string, boolean>>()

/** Remembered for one examination, since most hooks start the same few programs. */
export function isInstalled(program: string, { PATH = '' }: Env, place: Place): boolean {
  const known = lookUps.get(place) ?? new Map<string, boolean>()
  const key = `${program}\0${PATH}`
  lookUps.set(place, known)
  if (!known.has(key)) known.set(key, which.sync(program, { path: PATH, nothrow: true }) !== null)
  return !!known.get(key)
}

function firstLineOf(file: string): string {
  try {
    const start = Buffer.alloc(LONGEST_FIRST_LINE)
    const descriptor = openSync(file, 'r')
    const length = readSync(descriptor, start)
    closeSync(descriptor)
    return start.toString('utf8', 0, length).split('\n')[0] ?? ''
  } catch {
    return ''
  }
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK)
    return true
  } catch {
    return false
  }
}

export function missingScript(path: string, { cwd, projectDir, checkout }: Place): Finding {
  const fromRoot = [projectDir, checkout].map((root) => resolve(root, relative(cwd, path))).find(existsSync)
  const fix = fromRoot
    ? `Hooks start in the working folder. Begin its path with "$(git rev-parse --show-toplevel)" or, for Claude Code, "$CLAUDE_PROJECT_DIR".`
    : /\$\{?[A-Z]/.test(path)
      ? 'Put the variable in double quotes, and in braces if the handler has "args".'
      : 'Correct the path, or restore the file.'
  return error('script-missing', `${path} does not exist`, fix)
}

/** What is wrong with a script that exists. A `direct` one is started by the system, which reads its first line. */
export function scriptFindings({ path, direct }: { path: string; direct: boolean }, env: Env, place: Place): Finding[] {
  const shown = shortPath(path, { cwd: place.cwd })
  const quoted = /^[\w./-]+$/.test(shown) ? shown : quoteWord(shown)
  if (!statSync(path).isFile())
    return direct ? [error('script-missing', `${shown} is not a file`, 'Name the script inside it.')] : []
  if (process.platform === 'win32') return []
  const firstLine = firstLineOf(path)
  const [interpreter, ...words] = /^#!\s*(.*\S)/.exec(firstLine)?.[1]?.split(/\s+/) ?? []
  const findings: Finding[] = []
  if (direct && !isExecutable(path))
    findings.push(error('script-not-executable', `${shown} is not executable`, `chmod +x ${quoted}`))

  const isShell = /\.(ba|z)?sh$/.test(path)
  // `env -S` splits at a carriage return as at any space.
  const breaksStart = direct && !!interpreter && words[0] !== '-S'
  if (firstLine.endsWith('\r') && (breaksStart || isShell)) {
    const fix = `Save it with LF line ends: perl -pi -e 's/\\r$//' ${quoted}`
    findings.push((breaksStart ? error : warning)('script-crlf', `${shown} has CRLF in its first line`, fix))
  } else if (direct && firstLine.startsWith('\uFEFF#!')) {
    findings.push(warning('script-bom', `a byte order mark hides the #! line of ${shown}`, 'Save it without one.'))
  } else if (direct && interpreter) {
    const needed = basename(interpreter) === 'env' ? words.find((word) => !/^-|=/.test(word)) : interpreter
    if (needed && !(isAbsolute(needed) ? existsSync(needed) : isInstalled(needed, env, place))) {
      const message = `${shown} starts with ${firstLine}, and ${needed} is not installed`
      findings.push(error('interpreter-missing', message, `Install ${basename(needed)}, or correct that line.`))
    }
  } else if (direct && /\.(py|[cm]?[jt]s|rb|pl)$/.test(path)) {
    const message = `${shown} has no #! line, so it is not run by its interpreter`
    findings.push(error('interpreter-missing', message, 'Add one, or name the interpreter in the command.'))
  }
  return findings
}
