import { messageOf } from '@dsh-hookbridge/hook-protocol'
import { type HookSession, reviewLines, reviewTitle } from '@dsh-hookbridge/runtime'
import { codeBlock, type UserChannel } from './user-channel.ts'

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

  async #askAll(signal?: AbortSignal): Promise<void> {
    for (let open; (open = this.next);) {
      const { set, review } = open
      const meanwhile = review.changed
        ? 'The hooks that you trusted before stay in force.'
        : 'They stay off for this session.'
      const trusted = await this.#user.confirm(
        {
          header: 'Hooks',
          question: review.changed ? 'Trust this change to your hooks?' : 'Trust these hooks?',
          detail: codeBlock([reviewTitle(review, set), '', ...reviewLines(review)]),
          options: [
            { label: 'Trust', description: 'They run with your permissions, outside the sandbox.' },
            { label: 'Not now', description: meanwhile },
          ],
        },
        signal,
      )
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
