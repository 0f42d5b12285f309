import type { SyntaxNode, Word, WordPart } from 'unbash'

/** Syntax that keeps a command's words from being known before it runs. */
export type Construct =
  /** `$NAME` as a whole argument, unquoted. */
  | 'bare-variable'
  /** Any other use of a variable: quoted, in braces, joined to text, or in a redirection. */
  | 'embedded-variable'
  /** A command substitution that could be a whole word. One among other text inside quotes cannot. */
  | 'substituted-word'
  | 'process-substitution'
  | 'brace-expansion'
  | 'function'
  | 'case'
  | 'expanding-here-document'

const BY_TYPE: Partial<Record<SyntaxNode['type'], Construct>> = {
  ProcessSubstitution: 'process-substitution',
  BraceExpansion: 'brace-expansion',
  ParameterExpansion: 'embedded-variable',
  Function: 'function',
  Case: 'case',
}

/** The constructs of `node` itself, not of its children. A variable that `isKnown` is none. */
export function constructsOf(node: SyntaxNode, isKnown: (name: string) => boolean): Construct[] {
  const isVariable = (part: WordPart): boolean =>
    part.type === 'DoubleQuoted'
      ? part.parts.some(isVariable)
      : part.type === 'SimpleExpansion' && !isKnown(part.text.slice(1))
  const isSubstitution = (part: WordPart): boolean =>
    part.type === 'DoubleQuoted'
      ? part.parts.length > 0 && part.parts.every(isSubstitution)
      : part.type === 'CommandExpansion'

  function ofArgument({ parts = [] }: Word): Construct[] {
    const isBare = parts.length === 1 && parts[0]?.type === 'SimpleExpansion'
    const variable: Construct[] = parts.some(isVariable) ? [isBare ? 'bare-variable' : 'embedded-variable'] : []
    return parts.some(isSubstitution) ? [...variable, 'substituted-word'] : variable
  }

  if (node.type === 'Command') return node.args.flatMap((arg) => (arg.type === 'Word' ? ofArgument(arg) : []))
  if (node.type === 'Redirect') return node.target?.parts?.some(isVariable) ? ['embedded-variable'] : []
  if (node.type === 'HereDoc') return node.delimiter?.quoted ? [] : ['expanding-here-document']
  const construct = BY_TYPE[node.type]
  return construct ? [construct] : []
}
