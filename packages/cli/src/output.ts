import { styleText } from 'node:util'
import type { Env } from '@dsh-hookbridge/hook-protocol'
import { clipped, inert, oneLine, withoutSecrets } from '@dsh-hookbridge/runtime'
import type { Io, Sink } from './io.ts'

export type Style = 'red' | 'green' | 'yellow' | 'cyan' | 'dim' | 'bold'

/** What JSON leaves as it is and a terminal would act on. */
const ACTIVE_IN_JSON = /[\p{Cf}\u007F-\u009F\u2028\u2029]/gu
const escaped = (character: string) =>
  character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)

/** The way to the screen. Text from a file or a hook passes `text`, `block` or `json`, which make it safe. */
export class Output {
  readonly #sink: Sink
  readonly #colours: boolean
  readonly #secrets: Env[] = []

  constructor(sink: Sink, env: Io['env']) {
    this.#sink = sink
    this.#colours = !!sink.isTTY && !env.NO_COLOR && env.TERM !== 'dumb'
    this.hideSecretsOf(env)
  }

  hideSecretsOf(env: Env): void {
    const secrets = Object.entries(env).filter(
      ([name, value = '']) => withoutSecrets(value, { [name]: value }) !== value,
    )
    if (secrets.length > 0) this.#secrets.push(Object.fromEntries(secrets))
  }

  #redacted(text: string): string {
    return this.#secrets.reduce(withoutSecrets, text)
  }

  /** Secrets go before the cut, which could leave half of one. */
  text(foreign: string, length = Infinity): string {
    return clipped(oneLine(this.#redacted(foreign)), length)
  }

  /** Text that may have several lines, with each after the first behind `indent`. */
  block(foreign: string, indent: string, length = Infinity): string {
    return clipped(inert(this.#redacted(foreign.trimEnd())), length).replace(/\n(?=.)/g, `\n${indent}`)
  }

  paint(style: Style | undefined, text: string): string {
    return style && this.#colours ? styleText(style, text, { validateStream: false }) : text
  }

  print(lines: string | readonly string[]): void {
    const all = [lines].flat()
    if (all.length > 0) this.#sink.write(`${all.join('\n')}\n`)
  }

  json(value: unknown, indent = 2): void {
    this.print(this.jsonText(value, indent))
  }

  jsonText(value: unknown, indent = 0): string {
    const redact = (_key: string, item: unknown) => (typeof item === 'string' ? this.#redacted(item) : item)
    return JSON.stringify(value, redact, indent).replace(ACTIVE_IN_JSON, escaped)
  }
}
