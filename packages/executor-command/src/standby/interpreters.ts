import { dirname } from 'node:path'
import type { Env } from '@dsh-hookbridge/hook-protocol'
import { gateFile } from '../gate-files.ts'

/** An interpreter that an environment variable can stop before it reads the hook's code. */
export interface Interpreter {
  readonly name: 'node' | 'python' | 'bash'
  readonly program: RegExp
  /** Flags that neither skip the gate nor act ahead of it. */
  readonly harmlessFlag: RegExp
  /** Flags after which comes code, or a module's name, instead of a script. */
  readonly codeFlags: readonly string[]
  /** The variables that bear on its start-up. */
  readonly startUpVariable: RegExp
  readonly gate: string
  readonly probe: string
  /** What leads it to the gate, unless this environment rules that out. */
  readonly gateEnv: (env: Env, gate: string) => Env | undefined
}

const NODE_FLAG =
  /^--(no-warnings|no-deprecation|enable-source-maps|(experimental-)?strip-types|experimental-transform-types|(max-old-space-size|disable-warning|dns-result-order|input-type)=[\w-]+)$/

/** With any of these, bash would run something of the user's ahead of a gate, show the gate, or not stay at it. */
const UNSETTLES_BASH = /^(BASH_ENV|SHELLOPTS|BASHOPTS|POSIXLY_CORRECT|TMOUT|BASH_FUNC_(read|exit|unset)\W+)$/

const sets = (env: Env, name: RegExp) => Object.keys(env).some((key) => name.test(key) && env[key] !== undefined)

export const unsettlesBash = (env: Env): boolean => sets(env, UNSETTLES_BASH)

export const INTERPRETERS: readonly Interpreter[] = [
  {
    name: 'node',
    program: /^node(js)?$/,
    harmlessFlag: NODE_FLAG,
    codeFlags: ['-e', '--eval'],
    startUpVariable: /^NODE_/,
    gate: gateFile('node.cjs'),
    probe: gateFile('probes/probe.cjs'),
    gateEnv(env, gate) {
      const theirs = env.NODE_OPTIONS
      const harmless = (theirs ?? '').split(' ').every((flag) => !flag || NODE_FLAG.test(flag))
      if (!harmless || sets(env, /^NODE_(DEBUG|V8_COVERAGE|CHANNEL_FD)/)) return undefined
      return { NODE_OPTIONS: `--require "${gate}"${theirs === undefined ? '' : ` ${theirs}`}` }
    },
  },
  {
    name: 'python',
    program: /^python(3(\.\d+)?)?$/,
    harmlessFlag: /^-[uBOsq]+$/,
    codeFlags: ['-c', '-m'],
    startUpVariable: /^PYTHON|^HOME$/,
    gate: gateFile('python/sitecustomize.py'),
    probe: gateFile('probes/probe.py'),
    gateEnv(env, gate) {
      const theirs = env.PYTHONPATH
      if (theirs === '' || sets(env, /^PYTHON(VERBOSE|INSPECT|PROFILE|TRACEMALLOC|_PRESITE)/)) return undefined
      return { PYTHONPATH: theirs ? `${dirname(gate)}:${theirs}` : dirname(gate) }
    },
  },
  {
    name: 'bash',
    program: /^bash$/,
    harmlessFlag: /^-[eu]+$/,
    codeFlags: [],
    startUpVariable: /^BASH/,
    gate: gateFile('bash.sh'),
    probe: gateFile('probes/probe.sh'),
    // Bash expands the variable's value.
    gateEnv: (env, gate) => (unsettlesBash(env) || /[$`\\]/.test(gate) ? undefined : { BASH_ENV: gate }),
  },
]
