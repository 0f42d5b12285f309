import { basename, resolve } from 'node:path'
import type { ShellWord, Surroundings } from './expand.ts'
import { readShell } from './read-shell.ts'
import { wrappedCommand } from './wrappers.ts'

export interface Started {
  /** Programs looked up on PATH, and shell builtins. */
  readonly programs: string[]
  /** Absolute paths of the files that are run: `direct` by the system, otherwise by an interpreter or a launcher. */
  readonly scripts: { readonly path: string; readonly direct: boolean }[]
}

const SHELL = /^(sh|bash|dash|zsh|ksh|fish)$/
const INTERPRETER =
  /^(\.|source|(ba|da|z|k|fi)?sh|node(js)?|tsx|ts-node|py(thon[\d.]*)?|pypy3?|ruby|perl|php|lua|pwsh|powershell|osascript)$/
/** Tools with subcommands, which run whatever code file is named among their arguments. */
const RUNNER = /^(uvx?|poetry|pipenv|pdm|pipx|conda|mise|asdf|volta|bun|bunx|deno|npx|pnpm|yarn|go|dotnet|java)$/
const RUNS_A_FILE = /^(run|exec|dlx|tsx|ts-node|node|python[\d.]*|bun|deno|java)$/
/** Options after which comes code, or a module's name, instead of a script. */
const INLINE_CODE = /^(-[a-z]*[cem]|-p|--eval|--print|-Command)$/
/** Options whose value is neither the script nor code. */
const VALUED = /^(-[WXo]|-ExecutionPolicy|--env-file)$/
/** Options whose value is a module to load ahead of the script. */
const PRELOADS = /^(-r|--require|--import|--loader)$/
const PROGRAM_FILE_OPTION = new Map([
  ['jq', /^(-[a-z]*f|--from-file)$/],
  ['awk', /^-f$/],
  ['gawk', /^-f$/],
  ['sed', /^-f$/],
])
const DEEPEST_NESTING = 4

export const isCodeFile = (path: string): boolean =>
  /\.((ba|z|k|fi)?sh|[cm]?[jt]sx?|py|rb|pl|pm|php|lua|go|cs|java|ps[m]?1|cmd|bat|jq|awk|node|so|wasm)$/i.test(path)

/** What a command starts, as far as its text shows. With `args`, it is a program and not shell code. */
export function startedBy(
  { command, args }: { command: string; args?: readonly string[] },
  surroundings: Surroundings & { cwd: string },
): Started {
  const started: Started = { programs: [], scripts: [] }
  // A `cd` may or may not have happened by the time a later command runs, so every folder counts.
  const folders = [surroundings.cwd]
  const addScript = (path: string | undefined, direct = false) => {
    if (!path) return
    for (const full of new Set(folders.map((folder) => resolve(folder, path))))
      started.scripts.push({ path: full, direct })
  }

  function readSource(source: string, depth: number): void {
    const outputs = { pwd: surroundings.cwd, ...surroundings.outputs }
    for (const { words, input } of readShell(source, { ...surroundings, outputs }).commands)
      readWords(words, depth, input)
  }

  function readWords(words: readonly ShellWord[], depth: number, input?: ShellWord): void {
    const [program, ...rest] = words.map(({ value }) => value)
    const codeFiles = rest.filter((word) => word && !word.startsWith('-') && isCodeFile(word))
    if (program === undefined) return codeFiles.forEach((file) => addScript(file))
    const byPath = /[/\\]/.test(program)
    if (byPath) addScript(program, true)
    else started.programs.push(program)

    const name = basename(program).replace(/\.exe$/i, '')
    const wrapped = wrappedCommand(words)
    const option = PROGRAM_FILE_OPTION.get(name)
    if (wrapped) readWords(wrapped, depth, input)
    else if (name === 'cd' && rest[0]) folders.push(resolve(folders.at(-1) ?? '', rest[0]))
    else if (option) addScript(rest.find((_, index) => option.test(rest[index - 1] ?? '')))
    else if (INTERPRETER.test(name)) readInterpreter(name, rest, depth, input)
    else if (
      RUNNER.test(name) ? [name, ...rest].some((word) => RUNS_A_FILE.test(word ?? '')) : byPath && isCodeFile(name)
    ) {
      for (const file of codeFiles) addScript(file)
    }
  }

  function readInterpreter(name: string, rest: (string | undefined)[], depth: number, input?: ShellWord): void {
    for (const [index, word = ''] of rest.entries()) {
      const isShellFlag = SHELL.test(name) && /^-[a-bd-z]+$/.test(word)
      if (INLINE_CODE.test(word) && !isShellFlag) {
        if (SHELL.test(name) && depth < DEEPEST_NESTING) readSource(rest[index + 1] ?? '', depth + 1)
        return
      }
      if (PRELOADS.test(rest[index - 1] ?? '') && /^[./]/.test(word)) addScript(word)
      if (word.startsWith('-') || PRELOADS.test(rest[index - 1] ?? '') || VALUED.test(rest[index - 1] ?? '')) continue
      addScript(word)
      // A launcher is given the real hook as an argument.
      for (const later of rest.slice(index + 1)) if (later && isCodeFile(later)) addScript(later)
      return
    }
    addScript(input?.value)
  }

  if (args)
    readWords(
      [command, ...args].map((text) => ({ text, value: text, splits: false })),
      0,
    )
  else readSource(command, 0)
  return started
}
