import { COMMANDS, COMMON_OPTIONS, type CommandSpec, type Options } from './command-table.ts'
import { table } from './table.ts'

const section = async (title: string, entries: Options) => [
  '',
  `${title}:`,
  ...(await table(Object.entries(entries).map((entry) => ['', ...entry]))),
]

const exampleLines = (examples: readonly string[]) => [
  '',
  'Examples:',
  ...examples.map((text) => `  hookbridge ${text}`),
]

const usageOf = (name: string, { operand }: CommandSpec) => (operand ? `${name} ${operand}` : name)

export async function helpFor(name: string | undefined): Promise<string[]> {
  const spec = name && COMMANDS[name]
  if (spec) {
    return [
      `Usage: hookbridge ${usageOf(name, spec)} [options]`,
      '',
      `${spec.summary}.`,
      ...(spec.notes ? [spec.notes] : []),
      ...(await section('Options', { ...spec.options, ...COMMON_OPTIONS })),
      ...exampleLines(spec.examples),
    ]
  }
  const commands = Object.entries(COMMANDS)
  return [
    'Usage: hookbridge COMMAND [options]',
    '',
    'See, check and try your Claude Code and Codex hooks, as DeepSeek Harness would run them.',
    ...(await section('Commands', Object.fromEntries(commands.map((entry) => [usageOf(...entry), entry[1].summary])))),
    ...(await section('Options', COMMON_OPTIONS)),
    ...exampleLines([...commands.slice(0, 4).flatMap(([, { examples }]) => examples.slice(0, 1)), 'run --help']),
    '',
    'Exit codes: 0 done, 1 something failed or was found wrong, 2 wrong usage.',
  ]
}
