import { extname } from 'node:path'
import { messageOf, parseJson, type ValuePath } from '@dsh-hookbridge/hook-protocol'

export interface SyntaxFault {
  readonly message: string
  readonly line?: number
  readonly column?: number
}

/** Each parser is loaded on first use: most sessions need none of them. */
interface Format {
  parse(text: string): Promise<{ value: unknown } | { fault: SyntaxFault }>
  offsetOf(text: string, path: ValuePath): Promise<number | undefined>
}

let lastLined: { text: string; starts: number[] } | undefined

export function positionAt(text: string, offset: number): { line: number; column: number } {
  if (lastLined?.text !== text)
    lastLined = { text, starts: [0, ...text.matchAll(/\r\n?|\n/g).map((end) => end.index + end[0].length)] }
  const { starts } = lastLined
  let [line, past] = [0, starts.length]
  while (past - line > 1) {
    const middle = (line + past) >> 1
    if ((starts[middle] ?? 0) <= offset) line = middle
    else past = middle
  }
  return { line: line + 1, column: offset - (starts[line] ?? 0) + 1 }
}

const JSON_FAULTS: Record<string, string> = {
  InvalidCommentToken: 'JSON has no comments',
  PropertyNameExpected: 'expected a key in double quotes; is there a comma too many?',
  ValueExpected: 'expected a value; is there a comma too many?',
}

const json: Format = {
  async parse(text) {
    const { value, error } = parseJson(text)
    if (!error) return { value }
    // The engine's own message may quote the file, secrets included, and does not always say where.
    const { printParseErrorCode, visit } = await import('jsonc-parser')
    let fault: SyntaxFault | undefined
    const onError = (code: number, offset: number) => {
      const name = printParseErrorCode(code)
      fault ??= {
        message: JSON_FAULTS[name] ?? name.replace(/\B[A-Z]/g, ' $&').toLowerCase(),
        ...positionAt(text, offset),
      }
    }
    visit(text, { onError }, { disallowComments: true })
    return { fault: { ...fault, message: `not valid JSON${fault ? `: ${fault.message}` : ''}` } }
  },
  async offsetOf(text, path) {
    const { findNodeAtLocation, parseTree } = await import('jsonc-parser')
    const tree = remembered(text, () => parseTree(text))
    return tree && findNodeAtLocation(tree, [...path])?.offset
  },
}

const toml: Format = {
  async parse(text) {
    const { parse, TomlError } = await import('smol-toml')
    try {
      // TOML has integers and dates that JSON has not, and what a loader reads has to be plain JSON.
      const asJson = JSON.stringify(parse(text, { integersAsBigInt: 'asNeeded' }), (_key, value: unknown) =>
        typeof value === 'bigint' ? Number(value) : value,
      )
      return { value: JSON.parse(asJson) }
    } catch (error) {
      if (!(error instanceof TomlError)) throw error
      const cause = messageOf(error).replace(/^Invalid TOML document: |\n[^]*/g, '')
      return { fault: { message: `not valid TOML: ${cause}`, line: error.line, column: error.column } }
    }
  },
  async offsetOf(text, path) {
    const { getStaticTOMLValue, parseTOML } = await import('toml-eslint-parser')
    let best: { depth: number; offset?: number } = { depth: 0 }
    const consider = (keys: ValuePath, offset: number) => {
      if (keys.length > best.depth && keys.every((key, index) => key === path[index]))
        best = { depth: keys.length, offset }
    }
    for (const node of remembered(text, () => parseTOML(text)).body[0].body) {
      const table = node.type === 'TOMLTable' ? node.resolvedKey : []
      consider(table, node.range[0])
      for (const pair of node.type === 'TOMLTable' ? node.body : [node])
        consider([...table, ...getStaticTOMLValue(pair.key)], pair.range[0])
    }
    return best.offset
  },
}

/** From the file's start, so that offsets in it are offsets in the file. If it is never closed, to the file's end. */
const frontmatterOf = (text: string) =>
  /^---[ \t]*\r?\n[^]*?(?=(?<=\n)---[ \t]*(?:\r?\n|$)|$)/.exec(text.replace(/\r(?!\n)/g, '\n'))?.[0] ?? ''

const frontmatter: Format = {
  async parse(text) {
    const source = frontmatterOf(text)
    // Most skills have no hooks, and then their YAML is none of our business.
    if (!/\bhooks["']?\s*:/.test(source)) return { value: {} }
    if (source.length === text.length)
      return { fault: { message: 'its frontmatter has no closing ---', line: 1, column: 1 } }
    const document = (await import('yaml')).parseDocument(source, { prettyErrors: false })
    const [error] = document.errors
    if (!error) return { value: document.toJS() }
    return { fault: { message: `not valid YAML: ${error.message}`, ...positionAt(text, error.pos[0]) } }
  },
  async offsetOf(text, path) {
    const { isNode, parseDocument } = await import('yaml')
    const node = remembered(text, () => parseDocument(frontmatterOf(text))).getIn(path, true)
    return isNode(node) ? node.range?.[0] : undefined
  },
}

let lastParsed: { text: string; tree: unknown } | undefined

/** A listing asks for every hook of a file in turn. */
function remembered<Tree>(text: string, parse: () => Tree): Tree {
  if (lastParsed?.text !== text) lastParsed = { text, tree: parse() }
  return lastParsed.tree as Tree
}

const BY_EXTENSION: Record<string, Format> = { '.toml': toml, '.md': frontmatter }

export const formatOf = (file: string): Format => BY_EXTENSION[extname(file).toLowerCase()] ?? json
