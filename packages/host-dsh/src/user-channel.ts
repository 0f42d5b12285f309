import { randomUUID } from 'node:crypto'
import { asObject } from '@dsh-hookbridge/hook-protocol'
import { type Notice, oneLine } from '@dsh-hookbridge/runtime'
import type { Agent, Host, Question } from './dsh.ts'

const ROW_NAME = 'hooks'
/** Rows are permanent, so only a hook that keeps the user waiting gets one. */
const SLOW_MS = 400
/** About as much as a row shows. */
const ROW_LENGTH = 80
/** Em spaces, which a browser does not collapse, as wide as a row. */
const ROW_FILLER = '\u2003'.repeat(50)

export const printNotice = (text: string): unknown => process.stderr.write(`hookbridge: ${text}\n`)

/** `lines` as a Markdown code block that nothing in them can close. */
export function codeBlock(lines: readonly string[], language = ''): string {
  const text = lines.join('\n')
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2) + 1)
  return `${fence}${language}\n${text}\n${fence}`
}

/**
 * A closed row runs all its lines together and cuts them off at its edge, and opens only if there are several. So the
 * details are pushed past the edge, and a long line is given again below.
 */
export function rowText(headline: string, details = ''): string {
  const below = details || (headline.length > ROW_LENGTH ? headline : '')
  return below ? `${headline} ${ROW_FILLER}\n${below}` : headline
}

function noticeText({ headline, text }: Notice): string {
  const [first = '', ...rest] = text.split('\n')
  return headline ? rowText(headline, text) : rowText(first, rest.join('\n'))
}

/** The ways to reach the person behind one session, none of which the model sees. */
export class UserChannel {
  readonly #host: Host
  readonly #agent: Agent
  /** The web app opens blank sessions ahead of need, and most are never used, so nothing is written to one. */
  #heldBack: (() => void)[] | undefined = []

  constructor(host: Host, agent: Agent) {
    this.#host = host
    this.#agent = agent
  }

  get isHeadless(): boolean {
    return this.#host.get('headlessStartup') !== undefined
  }

  get takesCommands(): boolean {
    return !this.isHeadless && this.#host.get('commands') !== undefined
  }

  /** The user has said something, so the session is in use. */
  open(): void {
    const due = this.#heldBack ?? []
    this.#heldBack = undefined
    for (const show of due) show()
  }

  tell(notice: Notice): void {
    if (this.isHeadless) printNotice(notice.text)
    else this.#onceOpen(() => this.#startRow(ROW_NAME)?.(notice) || printNotice(notice.text))
  }

  /** Shows `status` if the wait gets long. Gives the function that ends it. */
  showWhileWaiting(status: string): (() => void) | undefined {
    if (this.isHeadless) return undefined
    const startedAt = Date.now()
    let endRow: ((notice: Notice) => boolean) | undefined
    let timer: NodeJS.Timeout | undefined
    let isOver = false
    // A start hook begins while the session is blank, and the first prompt may have to wait for it.
    this.#onceOpen(() => {
      if (!isOver) timer = setTimeout(() => (endRow = this.#startRow(oneLine(status))), SLOW_MS)
    })
    return () => {
      isOver = true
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
    } catch (error) {
      const wasClosed = asObject(error).code === 'ASK_CANCELLED' || signal?.aborted
      return wasClosed ? false : undefined
    }
  }

  #onceOpen(show: () => unknown): void {
    if (this.#heldBack) this.#heldBack.push(show)
    else show()
  }

  /** A command's row is the only one that the web app draws for a host plugin, and one that every DSH line can load. */
  #startRow(name: string): ((notice: Notice) => boolean) | undefined {
    const commandId = randomUUID()
    if (!this.#append('command/run', { commandId, name, source: { kind: 'user' } })) return undefined
    return (notice) => {
      const kind = notice.level === 'error' ? 'error' : 'success'
      return this.#append('command/done', { commandId, kind, text: noticeText(notice) })
    }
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
