import { messageOf, type ValuePath } from '@dsh-hookbridge/hook-protocol'
import { readText } from '@dsh-hookbridge/loader-kit'
import type { ScalarTag } from 'yaml'
import type { Fault } from './faults.ts'

export interface YamlFile {
  readonly value?: unknown
  readonly fault?: Fault
  readonly lineAt: (path: ValuePath) => number | undefined
}

/** Reads YAML, and therefore JSON. It never throws. */
export async function readYaml(file: string, customTags: ScalarTag[] = []): Promise<YamlFile> {
  const refused = (message: string, at = {}): YamlFile => ({
    fault: { severity: 'error', file, message, ...at },
    lineAt: () => undefined,
  })
  try {
    const text = readText(file).replace(/\r\n?/g, '\n')
    // The patch file of a fresh profile, which is not worth loading a parser for.
    if (text.replace(/^#.*/gm, '').trim() === '[]') return { value: [], lineAt: () => undefined }
    const { isNode, LineCounter, parseDocument } = await import('yaml')
    const lineCounter = new LineCounter()
    const document = parseDocument(text, { customTags, lineCounter, prettyErrors: false, merge: true })
    const [error] = document.errors
    if (error) {
      const { line, col } = lineCounter.linePos(error.pos[0])
      return refused(`it does not parse: ${error.message}`, { line, column: col })
    }
    const lineAt = (path: ValuePath) => {
      const node = document.getIn(path, true)
      return isNode(node) && node.range ? lineCounter.linePos(node.range[0]).line : undefined
    }
    return { value: document.toJS(), lineAt }
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT'
    return refused(isMissing ? 'it does not exist' : `it cannot be read: ${messageOf(error)}`)
  }
}
