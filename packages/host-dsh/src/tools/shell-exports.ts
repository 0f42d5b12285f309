import { readdirSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseEnv } from 'node:util'
import type { ToolKind } from '@dsh-hookbridge/hook-protocol'
import { readPlainFile } from '@dsh-hookbridge/runtime'
import { quoteForPowerShell, quoteWord } from '@dsh-hookbridge/shell-words'
import { PRIVATE_FILE } from '@dsh-hookbridge/state-files'

/** `export NAME=value` lines as PowerShell. References to variables are kept; all else is text. */
export function exportsAsPowerShell(shellCode: string): string {
  const assignments = shellCode.split('\n').flatMap((line) =>
    Object.entries(parseEnv(line))
      .filter(([name]) => /^\w+$/.test(name))
      .map(([name, value = '']) => {
        const parts = /='/.test(line)
          ? [value]
          : value.split(/\$\{(\w+)\}|\$(\w+)/).filter((part) => part !== undefined)
        return `$env:${name} = ${parts.map((part, index) => (index % 2 ? `$env:${part}` : quoteForPowerShell(part))).join(' + ')}`
      }),
  )
  return assignments.join('\n')
}

/** The code that hooks have left for later shell calls. Commands load it from its files, so that no value shows in a job's label. */
export class ShellExports {
  readonly #folder: string
  #files: string[] | undefined

  constructor(folder: string) {
    this.#folder = folder
  }

  /** A hook that can export has run. */
  mayHaveChanged(): void {
    this.#files = undefined
  }

  /** What to put in front of a command. */
  prefix(kind: ToolKind): string {
    const files = (this.#files ??= this.#list())
    if (files.length === 0) return ''
    if (kind === 'shell') return files.map((file) => `. ${quoteWord(file)}; `).join('')
    const script = join(this.#folder, 'exports.ps1')
    writeFileSync(
      script,
      `\uFEFF${exportsAsPowerShell(files.map((file) => readPlainFile(file)).join('\n'))}`,
      PRIVATE_FILE,
    )
    return `Invoke-Expression (Get-Content -Raw -LiteralPath ${quoteForPowerShell(script)}); `
  }

  #list(): string[] {
    try {
      const files = readdirSync(this.#folder)
        .filter((name) => name.endsWith('.sh'))
        .sort()
        .map((name) => join(this.#folder, name))
      return files.filter((file) => statSync(file).size > 0)
    } catch {
      return []
    }
  }
}
