import { isAbsolute, parse, relative, sep } from 'node:path'
import {
  asText,
  type Firing,
  isInside,
  matchesWildcard,
  type Scene,
  type ToolCall,
  type ToolKind,
} from '@dsh-hookbridge/hook-protocol'
import {
  type Construct,
  readShell,
  type ShellReading,
  type ShellWord,
  wrappedCommand,
} from '@dsh-hookbridge/shell-words'
import { toolSubject } from './tools.ts'

type PatternTest = (pattern: string, call: ToolCall, scene: Scene) => boolean | Promise<boolean>

/** `Tool` or `Tool(pattern)`. */
export const RULE = /^([\w-]+)(?:\((.*)\))?$/s

/** Past this length a command is not parsed, which counts as doubt. */
const LONGEST_COMMAND = 100_000

/** These leave the program known, so they put in doubt only a rule that names more than that. Any other hides all. */
const ONLY_HIDE_ARGUMENTS: readonly Construct[] = ['bare-variable', 'substituted-word']

/** A call may be tried on any number of rules, and is parsed once. */
const readings = new WeakMap<ToolCall, ShellReading>()

function matchesCommand(written: string, call: ToolCall): boolean {
  const pattern = written.replace(/:\*$/, ' *')
  const source = asText(call.args.command)
  if (source.length > LONGEST_COMMAND) return true
  const reading = readings.get(call) ?? readShell(source)
  readings.set(call, reading)
  const { commands, valid, constructs } = reading
  const namesArguments = /\s[^\s*]/.test(pattern.trim())
  if (!valid || [...constructs].some((construct) => namesArguments || !ONLY_HIDE_ARGUMENTS.includes(construct)))
    return true

  const matches = (words: readonly ShellWord[] | undefined): boolean => {
    if (!words) return false
    if (words[0]?.value === undefined) return true
    const spellings = [words.map(({ text }) => text), words.map(({ text, value }) => value ?? text)]
    const lines = spellings
      .map((parts) => parts.join(' '))
      .flatMap((line) => (pattern.endsWith(' *') ? [line, `${line} `] : line))
    return lines.some((line) => matchesWildcard(pattern, line)) || matches(wrappedCommand(words))
  }
  return matchesWildcard(pattern, source.trim()) || commands.some(({ words }) => matches(words))
}

async function matchesPath(written: string, { args }: ToolCall, scene: Scene): Promise<boolean> {
  const path = asText(args.path)
  if (!isAbsolute(path)) return true
  const anchors = [
    ['//', parse(path).root],
    ['~/', scene.homeDir],
    ['/', scene.projectDir],
  ] as const
  const [prefix, anchor] = anchors.find(([start]) => written.startsWith(start)) ?? []
  const pattern = prefix ? `/${written.slice(prefix.length)}` : written.replace(/^\.\//, '')
  const base = anchor ?? scene.projectDir
  if (!isInside(base, path) && !pattern.startsWith('*')) return false
  const { default: ignore } = await import('ignore')
  const way = relative(isInside(base, path) ? base : parse(path).root, path).replaceAll(sep, '/')
  return way === '' || ignore({ allowRelativePaths: true }).add(pattern).ignores(way)
}

function matchesDomain(pattern: string, { args }: ToolCall): boolean {
  const host = URL.parse(asText(args.url))?.hostname
  return !host || !pattern.startsWith('domain:') || matchesWildcard(pattern.slice('domain:'.length), host)
}

const PATTERN_TESTS: Partial<Record<ToolKind, PatternTest>> = {
  shell: matchesCommand,
  read: matchesPath,
  write: matchesPath,
  edit: matchesPath,
  glob: (pattern, { args }) => matchesWildcard(pattern, asText(args.pattern)),
  grep: (pattern, { args }) => matchesWildcard(pattern, asText(args.pattern)),
  fetch: matchesDomain,
  agent: () => false,
  mcp: () => false,
  skill: (pattern, { args }) => matchesWildcard(pattern.replace(/[: ]\*$/, ''), asText(args.name)),
}

/** Whether a call meets a handler's `if`, one permission rule. In doubt it does, so that the hook runs. */
export async function meetsCondition({ hook, occurrence, scene }: Firing): Promise<boolean> {
  if (!('call' in occurrence)) return false
  const { call } = occurrence
  const [, tool = '', pattern] = RULE.exec(hook.handler.condition?.trim() ?? '') ?? []
  if (!toolSubject(call).names.includes(tool)) return false
  if (!pattern || pattern === '*') return true
  try {
    return await (PATTERN_TESTS[call.kind]?.(pattern.replace(/\\([()])/g, '$1'), call, scene) ?? true)
  } catch {
    return true
  }
}
