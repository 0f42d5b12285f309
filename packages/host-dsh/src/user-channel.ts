import { randomUUID } from 'node:crypto'
import { type Notice, oneLine } from '@dsh-hookbridge/runtime'
import type { Agent, Host, Question } from './dsh.ts'

const ROW_NAME = 'hooks'
/** Rows are permanent, so only a hook that keeps the user waiting gets one. */
const SLOW_MS = 400

export const printNotice = (text: string): unknown => process.stderr.write(`hookbridge: ${text}\n`)

/** `lines` as a Markdown code block that nothing in them can close. */
export function codeBlock(lines: readonly string[], language = ''): string {
  const text = lines.join('\n')
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2) + 1)
  return `${fence}${language}\n${text}\n${fence}`
}

/** The ways to reach the person behind one session, none of which the model sees. */
export class UserChannel {
  readonly #host: Host
  readonly #agent: Agent
  /** The web app opens blank sessions ahead of need, and a row would make one look used. */
  #heldBack: Notice[] | undefined = []

  constructor(host: Host, agent: Agent) {
    this.#host = host
    this.#agent = agent
  }

  get isHeadless(): boolean {
    return this.#host.get('headlessStartup') !== undefined
  }

  /** The user has said something, so the session is in use. */
  open(): void {
    const notices = this.#heldBack ?? []
    this.#heldBack = undefined
    for (const notice of notices) this.tell(notice)
  }

  tell(notice: Notice): void {
    if (this.isHeadless) printNotice(notice.text)
    else if (this.#heldBack) this.#heldBack.push(notice)
    else if (!this.#startRow(ROW_NAME)?.(notice)) printNotice(notice.text)
  }

  /** Shows `status` if the wait gets long. Gives the function that ends it. */
  showWhileWaiting(status: string): (() => void) | undefined {
    if (this.isHeadless || this.#heldBack) return undefined
    const startedAt = Date.now()
    let endRow: ((notice: Notice) => boolean) | undefined
    const timer = setTimeout(() => (endRow = this.#startRow(oneLine(status))), SLOW_MS)
    return () => {
      clearTimeout(timer)
      endRow?.({ level: 'info', text: `${((Date.now() - startedAt) / 1000).toFixed(1)} s` })
    }
  }

  /** Whether the user chose the first option. Nothing, if nobody could be asked. */
  async confirm(question: Omit<Question, 'id'>, signal?: AbortSignal): Promise<boolean | undefined> {
    try {
      const reply = await this.#host
        .get('userQuestions')
        ?.ask({ agent: this.#agent, signal, questions: [{ id: 'hookbridge', ...question }] })
      return reply && reply.answers[0]?.selected[0] === question.options[0]?.label
    } catch {
      return undefined
    }
  }

  /** A command's row is the only one that the web app draws for a host plugin, and one that every DSH line can load. */
  #startRow(name: string): ((notice: Notice) => boolean) | undefined {
    const commandId = randomUUID()
    if (!this.#append('command/run', { commandId, name, source: { kind: 'user' } })) return undefined
    return ({ level, text }) =>
      this.#append('command/done', { commandId, kind: level === 'error' ? 'error' : 'success', text })
  }

  #append(type: string, data: object): boolean {
    try {
      this.#agent.session.append(type, data)
      return true
    } catch {
      return false
    }
  }
}
