import { type Assignment, type Command, forEachChild, parse, type ParsedScript, type SyntaxNode } from 'unbash'
import { type Construct, constructsOf } from './constructs.ts'
import { Expander, type ShellWord, type Surroundings } from './expand.ts'

export interface ShellCommand {
  /** The program, then its arguments. Never empty. */
  readonly words: readonly ShellWord[]
  /** The variables set in front of it. */
  readonly assigns: readonly string[]
  /** The file that its standard input is redirected from. */
  readonly input?: ShellWord
}

export interface ShellReading {
  /** Every simple command, at any depth, in the order written. */
  readonly commands: readonly ShellCommand[]
  readonly valid: boolean
  /** The source is one foreground command, with no operator, redirection or substitution. */
  readonly lone: boolean
  readonly constructs: ReadonlySet<Construct>
  /** The variables that it reads and does not set itself. */
  readonly variables: readonly string[]
}

/** Never throws: source that cannot be read is not `valid`. */
export function readShell(source: string, surroundings: Surroundings = {}): ShellReading {
  const expander = new Expander(surroundings)
  const commands: ShellCommand[] = []
  const read = new Set<string>()
  const set = new Set<string>()
  const constructs = new Set<Construct>()
  let valid = true
  let substitutes = false

  function assign({ name, value }: Assignment): void {
    expander.assign(name, value.type === 'Word' ? expander.word(value).value : undefined)
  }

  function readCommand({ name, prefix, args, redirects }: Command): void {
    const assignments = prefix.filter((item) => item.type === 'Assignment')
    if (!name) return assignments.forEach(assign)
    const words = [name, ...args].map((word) =>
      word.type === 'Word' ? expander.word(word) : { text: word.text, value: word.text, splits: false },
    )
    const input = redirects.filter((item) => item.type === 'Redirect').find(({ operator }) => operator === '<')?.target
    commands.push({ words, assigns: assignments.map((item) => item.name), input: input && expander.word(input) })
    for (const arg of args) if (arg.type === 'Assignment') assign(arg)
  }

  function visit(node: SyntaxNode): void {
    for (const construct of constructsOf(node, (name) => name === 'HOME' || expander.isAssigned(name)))
      constructs.add(construct)
    if (node.type === 'Script' && node.errors?.length) valid = false
    else if (node.type === 'Command') readCommand(node)
    else if (node.type === 'CommandExpansion' || node.type === 'ProcessSubstitution') substitutes = true
    else if (node.type === 'SimpleExpansion') read.add(node.text.slice(1))
    else if (node.type === 'ParameterExpansion') read.add(node.parameter)
    else if (node.type === 'Assignment') set.add(node.name)
    else if (node.type === 'For') expander.assign(node.name.value, undefined)
    forEachChild(node, visit)
  }

  try {
    const script = parse(source)
    visit(script)
    const lone = valid && !substitutes && isOneCommand(script)
    return { commands, valid, lone, constructs, variables: [...read.difference(set)] }
  } catch {
    return { commands, valid: false, lone: false, constructs, variables: [] }
  }
}

function isOneCommand({ commands: [only, ...others] }: ParsedScript): boolean {
  if (!only || others.length > 0 || only.background) return false
  return only.command.type === 'Command' && !!only.command.name && only.command.redirects.length === 0
}
