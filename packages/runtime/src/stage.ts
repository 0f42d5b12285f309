import type { Hook, HookRun, HostServices, Scene, SessionFacts } from '@dsh-hookbridge/hook-protocol'
import type { HookSet } from './hook-set.ts'

/** What a host brings to an occurrence. */
export interface Stage {
  readonly facts: SessionFacts
  /** Cancels the hooks that are waited for. */
  readonly signal?: AbortSignal
  readonly host?: HostServices
  /** A trial, whose runs stay out of the history. */
  readonly unrecorded?: boolean
  readonly readFile?: Scene['readFile']
  /** Hooks are about to start: the time to bring the transcripts in `scene` up to date. */
  beforeRuns?(set: HookSet, scene: Scene): void
  onWait?(hook: Hook): (() => void) | undefined
  /** Each run that was waited for, or sent to the background. */
  onRun?(run: HookRun, set: HookSet): void
  /** A run in the background has ended. */
  onLate?(run: HookRun): void
  /** Puts the session's open trust questions to the user, where there is one. */
  askTrust?(): Promise<void>
}
