import { forEachChild, parse, type SyntaxNode } from 'unbash'

const BY_TYPE: Partial<Record<SyntaxNode['type'], string>> = {
  TestCommand: '[[ ]]',
  HereString: '<<<',
  ProcessSubstitution: '<( )',
  ArithmeticCommand: '(( ))',
  ArithmeticFor: 'for (( ))',
  ArrayValue: 'an array',
  AnsiCQuoted: "$'…'",
  BraceExpansion: '{a,b}',
}

function constructOf(node: SyntaxNode): string | undefined {
  if (node.type === 'Redirect') return node.operator.startsWith('&>') ? node.operator : undefined
  if (node.type === 'Command') return /^(source|declare|shopt|pushd|disown)$/.exec(node.name?.text ?? '')?.[0]
  if (node.type === 'ParameterExpansion' && /^(Replace|Slice|CaseModification)$/.test(node.operation?.type ?? ''))
    return node.text
  return BY_TYPE[node.type]
}

/** What in this code bash understands and a plain POSIX shell does not. Never throws. */
export function bashOnlySyntax(source: string): string[] {
  const found = new Set<string>()
  function visit(node: SyntaxNode): void {
    const construct = constructOf(node)
    if (construct) found.add(construct)
    forEachChild(node, visit)
  }
  try {
    visit(parse(source))
  } catch {
    // What was found so far still holds.
  }
  return [...found]
}
