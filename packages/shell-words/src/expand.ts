import type { Word, WordPart } from 'unbash'

export interface Surroundings {
  /** The whole environment. Without it, every variable is unknown. */
  readonly env?: Readonly<Record<string, string | undefined>>
  /** The value of `$PWD`. */
  readonly cwd?: string
  /** What these commands print, for `$(…)`. */
  readonly outputs?: Readonly<Record<string, string>>
}

export interface ShellWord {
  /** As written. */
  readonly text: string
  /** With quotes removed and variables filled in; absent if only running the command would tell. */
  readonly value: string | undefined
  /** The shell could make more or fewer words than one of it, by splitting or by a glob. */
  readonly splits: boolean
}

/** Works out words without running anything. */
export class Expander {
  readonly #surroundings: Surroundings
  readonly #assigned = new Map<string, string | undefined>()

  constructor(surroundings: Surroundings) {
    this.#surroundings = surroundings
  }

  assign(name: string, value: string | undefined): void {
    this.#assigned.set(name, value)
  }

  /** Whether the source itself has given the variable a value that is known. */
  isAssigned(name: string): boolean {
    return this.#assigned.get(name) !== undefined
  }

  word({ text, value, parts }: Word): ShellWord {
    let expanded = parts ? this.#join(parts) : value
    const home = /^~(\/|$)/.test(text) ? this.#variable('HOME') : ''
    if (home !== '' && expanded !== undefined) expanded = home && home + expanded.slice(1)
    return { text, value: expanded, splits: parts?.some((part) => this.#splits(part)) ?? false }
  }

  #splits(part: WordPart): boolean {
    if (['Literal', 'SingleQuoted', 'DoubleQuoted', 'AnsiCQuoted'].includes(part.type)) return false
    return !/^[^\s*?[]+$/.test(this.#part(part) ?? '')
  }

  #join(parts: readonly WordPart[]): string | undefined {
    const values = parts.map((part) => this.#part(part))
    return values.includes(undefined) ? undefined : values.join('')
  }

  #part(part: WordPart): string | undefined {
    switch (part.type) {
      case 'Literal':
      case 'SingleQuoted':
      case 'AnsiCQuoted':
      case 'Glob':
        return part.value
      case 'DoubleQuoted':
        return this.#join(part.parts)
      case 'SimpleExpansion':
        return this.#variable(part.text.slice(1))
      case 'ParameterExpansion': {
        const { operation } = part
        const value = part.prefix || part.index ? undefined : this.#variable(part.parameter)
        if (!operation || value === undefined) return value
        if (operation.type !== 'Default' || !/[-=?]$/.test(operation.operator)) return undefined
        return value || this.word(operation.operand).value
      }
      case 'CommandExpansion': {
        const command = /^(?:\$\(|`)\s*([\w -]+?)\s*(?:2>|\|\||[)`]$)/.exec(part.text)?.[1]
        return Object.entries(this.#surroundings.outputs ?? {}).find(([known]) => known === command)?.[1]
      }
      default:
        return undefined
    }
  }

  #variable(name: string): string | undefined {
    if (this.#assigned.has(name)) return this.#assigned.get(name)
    const { env, cwd } = this.#surroundings
    if (name === 'PWD' && cwd) return cwd
    if (!env || !/^[A-Za-z_]\w*$/.test(name)) return undefined
    return Object.hasOwn(env, name) ? (env[name] ?? '') : ''
  }
}
