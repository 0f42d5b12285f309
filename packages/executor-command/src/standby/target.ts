import { accessSync, closeSync, constants, openSync, readSync, realpathSync } from 'node:fs'
import { basename } from 'node:path'
import { statOf } from '@dsh-hookbridge/state-files'
import type { Invocation } from '../invocation.ts'
import { type Interpreter, INTERPRETERS } from './interpreters.ts'
import type { Stamps } from './stamps.ts'
import { staticWords } from './static-words.ts'

/** The interpreter that an invocation ends up in. */
export interface Target {
  readonly interpreter: Interpreter
  /** With its links unresolved, since a virtual environment is known by the link. */
  readonly file: string
  readonly flags: readonly string[]
}

/** Some kernels read no further. */
const LONGEST_SHEBANG = 128

/** Follows PATH and a shebang as the system would. Every file that the answer rests on goes into `stamps`. */
export function targetOf(invocation: Invocation, stamps: Stamps): Target | undefined {
  const find = (program = '') => findProgram(program, invocation, stamps)
  const [program, ...words] = staticWords(invocation) ?? []
  const file = program && find(program)
  if (!file) return undefined
  const shebang = shebangOf(file)
  if (!shebang) return interpreterAt(file, words)

  const [first = '', argument, ...more] = shebang
  if (more.length > 0 || !first.startsWith('/')) return undefined
  const viaEnv = /^(\/usr)?\/bin\/env$/.test(first)
  const runner = find(viaEnv ? argument : first)
  if (!runner || shebangOf(runner)) return undefined
  return interpreterAt(runner, viaEnv || !argument ? [file] : [argument, file])
}

function interpreterAt(file: string, words: readonly string[]): Target | undefined {
  // A version manager's shim is a script, or a link to a program of another name.
  const names = [basename(file), basename(realpathSync(file))]
  const interpreter = INTERPRETERS.find(({ program }) => names.every((name) => program.test(name)))
  if (!interpreter || file.includes('/shims/')) return undefined

  const count = words.findIndex((word) => !interpreter.harmlessFlag.test(word))
  const [next, , ...afterCode] = count < 0 ? [] : words.slice(count)
  if (!next) return undefined
  // Node goes on reading flags after its code.
  const runsCode = interpreter.codeFlags.includes(next) && !afterCode.some((word) => word.startsWith('-'))
  const runsScript = !/^[-+]|^inspect$/.test(next)
  return runsCode || runsScript ? { interpreter, file, flags: words.slice(0, count) } : undefined
}

function findProgram(program: string, { cwd, env }: Invocation, stamps: Stamps): string | undefined {
  // Not normalised: `link/..` is not the folder that holds the link.
  const absolute = (path: string) => (path.startsWith('/') ? path : `${cwd}/${path}`)
  const onPath = env.PATH?.split(':').map((folder) => `${folder || '.'}/${program}`) ?? []
  for (const path of program.includes('/') ? [program] : onPath) {
    // Bash expands a tilde in PATH, and other programs do not.
    if (path.startsWith('~')) return undefined
    stamps.add(absolute(path))
    if (isExecutable(absolute(path))) return absolute(path)
  }
  return undefined
}

function isExecutable(path: string): boolean {
  if (!statOf(path)?.isFile()) return false
  try {
    accessSync(path, constants.X_OK)
    return true
  } catch {
    return false
  }
}

/** The words after `#!`: none if the line is too long to be sure of. */
function shebangOf(file: string): string[] | undefined {
  const head = Buffer.alloc(LONGEST_SHEBANG)
  const descriptor = openSync(file, 'r')
  try {
    readSync(descriptor, head)
  } finally {
    closeSync(descriptor)
  }
  const text = head.toString()
  return text.startsWith('#!') ? (/^#!([^\n]*)\n/.exec(text)?.[1]?.match(/[^ \t]+/g) ?? []) : undefined
}
