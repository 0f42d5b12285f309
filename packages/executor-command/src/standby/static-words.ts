import { readShell } from '@dsh-hookbridge/shell-words'
import type { Invocation } from '../invocation.ts'

/** The shell or a gate gives these values of its own. */
const RESET_VARIABLE = /^(_|IFS|(OLD)?PWD|PPID|SHLVL|RANDOM|SECONDS|LINENO|OPTIND|PS\d|BASH.*|NODE_OPTIONS|PYTHONPATH)$/
/** Builtins that run other code or have effects. Some systems also have scripts of these names on PATH. */
const BUILTIN = /^(\.|builtin|cd|command|echo|eval|exec|fc|jobs|kill|printf|read|source|test|time|trap|wait)$/

/** The one program that an invocation runs, with its arguments, if nothing else happens and all of it is known now. */
export function staticWords({ form, file, args, env }: Invocation): string[] | undefined {
  if (form === 'program') return [file, ...args]
  const source = args.at(-1) ?? ''
  const { lone, commands, variables } = readShell(source, { env })
  const [command] = commands
  // Shells disagree on $'…' and $"…".
  if (!lone || !command || command.assigns.length > 0 || /\$['"]/.test(source)) return undefined
  if (variables.some((name) => env[name] === undefined || RESET_VARIABLE.test(name))) return undefined

  const words = command.words.flatMap(({ value, splits }) => (value === undefined || splits ? [] : [value]))
  const [program = ''] = words
  const overridden = BUILTIN.test(program) || Object.keys(env).some((name) => name.startsWith(`BASH_FUNC_${program}`))
  return words.length === command.words.length && !overridden ? words : undefined
}
