import { parseArgs } from 'node:util'
import { lookUp } from '@dsh-hookbridge/hook-protocol'
import { COMMANDS, COMMON_OPTIONS, type Options } from './command-table.ts'
import { oneOf, UsageError } from './usage.ts'

const SHORT: Readonly<Record<string, string>> = { help: 'h', version: 'v', yes: 'y', follow: 'f', limit: 'n' }

/** The options as `parseArgs` takes them. */
export function optionTypes(options: Options) {
  return Object.fromEntries(
    Object.keys(options).map((usage) => {
      const [name = '', value] = usage.slice('--'.length).split(' ')
      const short = lookUp(SHORT, name)
      return [name, { type: value ? ('string' as const) : ('boolean' as const), ...(short && { short }) }]
    }),
  )
}

/** Not strict, since `parseArgs` would refuse a value that starts with a dash, and suggests no spelling. */
const parse = (args: readonly string[], options: ReturnType<typeof optionTypes>) =>
  parseArgs({ args: [...args], options, strict: false, tokens: true })

export function readArguments(argv: readonly string[]) {
  const [first, second] = parse(argv, optionTypes(COMMON_OPTIONS)).positionals
  const written = first === 'help' ? second : first
  const name = written === undefined ? undefined : oneOf('command', written, Object.keys(COMMANDS))
  const types = optionTypes({ ...COMMON_OPTIONS, ...(name && COMMANDS[name]?.options) })
  const known = Object.keys(types).map((option) => `--${option}`)
  const { tokens, positionals } = parse(argv, types)
  const values: Record<string, string> = {}
  const flags = new Set(first === 'help' ? ['help'] : [])
  for (const token of tokens.filter((each) => each.kind === 'option')) {
    const option = token.rawName
    if (!lookUp(types, token.name)) oneOf('option', option, known)
    if (types[token.name]?.type === 'boolean') {
      if (token.value !== undefined) throw new UsageError(`${option} takes no value.`)
      flags.add(token.name)
    } else if (token.value === undefined || (!token.inlineValue && known.includes(token.value))) {
      throw new UsageError(`${option} needs a value.`)
    } else values[token.name] = token.value
  }
  return { name, operands: positionals.slice(1), values, flags }
}

export function checkOperands(name: string, operands: readonly string[]): void {
  const { operand = '', examples = [] } = COMMANDS[name] ?? {}
  const extra = operand.endsWith('...') ? undefined : operands[operand ? 1 : 0]
  if (extra !== undefined) throw new UsageError(`${name} does not take ${JSON.stringify(extra)}.`)
  if (/^\w/.test(operand) && operands.length === 0)
    throw new UsageError(`${name} needs ${operand.replace('...', '')}, as in: hookbridge ${examples[0]}`)
}
