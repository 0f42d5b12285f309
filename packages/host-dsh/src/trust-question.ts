import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { messageOf } from '@dsh-hookbridge/hook-protocol'
import {
  clipped,
  type HookSession,
  type HookSet,
  inert,
  oneLine,
  readPlainFile,
  type Review,
  reviewLines,
  reviewTitle,
} from '@dsh-hookbridge/runtime'
import type { Question } from './dsh.ts'
import { codeBlock, type UserChannel } from './user-channel.ts'

const MOST_SCRIPTS_SHOWN = 5
const LONGEST_SCRIPT_SHOWN = 6000

/** Trust keeps only a script's hash, so there is no old text to compare it with. */
function changedScript(file: string, { place }: HookSet): string[] {
  const text = readPlainFile(resolve(place.checkout, file))
  if (text === undefined) return ['', `${oneLine(file)} is gone, or cannot be read.`]
  const lead = text.length > LONGEST_SCRIPT_SHOWN ? 'is too long to show whole. It now starts' : 'now reads'
  const lines = inert(clipped(text.trimEnd(), LONGEST_SCRIPT_SHOWN)).split('\n')
  // The margin keeps a script from posing as further lines of ours.
  return ['', `${oneLine(file)} ${lead}:`, ...lines.map((line) => `│ ${line}`)]
}

function questionAbout(review: Review, set: HookSet): Omit<Question, 'id'> {
  const scripts = review.changed ? review.files.slice(0, MOST_SCRIPTS_SHOWN) : []
  const ofChange =
    scripts.length > 0
      ? 'A changed script does not run, and what it guards is refused.'
      : 'The hooks that you trusted before stay in force.'
  return {
    header: oneLine(reviewTitle(review, set, homedir())),
    question: review.changed ? 'Trust this change to your hooks?' : 'Trust these hooks?',
    detail: codeBlock([...reviewLines(review), ...scripts.flatMap((file) => changedScript(file, set))]),
    options: [
      { label: 'Trust', description: 'They run with your permissions, outside the sandbox.' },
      { label: 'Not now', description: review.changed ? ofChange : 'They stay off. /hooks trust asks again.' },
    ],
  }
}

/** Puts what needs trust to one session's user. */
export class TrustQuestions {
  readonly #hooks: HookSession
  readonly #user: UserChannel
  readonly #declined = new Set<string>()
  #asking: Promise<void> | undefined

  constructor(hooks: HookSession, user: UserChannel) {
    this.#hooks = hooks
    this.#user = user
  }

  get isAsking(): boolean {
    return this.#asking !== undefined
  }

  /** The next review to ask about. */
  get next(): HookSession['reviews'][number] | undefined {
    if (this.#user.isHeadless) return undefined
    return this.#hooks.reviews.find(
      ({ set, review }) => set.bridge.config.trust === 'ask' && !this.#declined.has(review.key),
    )
  }

  /** Asks each open question once, then tells the user of whatever is still held. With `again`, declined ones too. */
  ask(signal?: AbortSignal, again = false): Promise<void> {
    if (again) this.#declined.clear()
    return (this.#asking ??= this.#askAll(signal).finally(() => (this.#asking = undefined)))
  }

  /** For a call that a changed guard holds up: a change is asked about again, but not hooks that never ran. */
  askAboutChanges(signal?: AbortSignal): Promise<void> {
    for (const { review } of this.#hooks.reviews) if (review.changed) this.#declined.delete(review.key)
    return this.ask(signal)
  }

  async #askAll(signal?: AbortSignal): Promise<void> {
    for (let open; (open = this.next);) {
      const { set, review } = open
      const trusted = await this.#user.confirm(questionAbout(review, set), signal)
      if (signal?.aborted) return
      this.#declined.add(review.key)
      if (!trusted) continue
      try {
        await review.approve()
      } catch (error) {
        this.#hooks.notifier.tell(
          'error',
          `Your answer could not be saved, so the hooks stay held: ${messageOf(error)}`,
        )
      }
      await this.#hooks.reload()
    }
    this.#hooks.tellWhatIsHeld()
  }
}
