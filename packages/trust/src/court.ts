import type { Dialect, Place } from '@dsh-hookbridge/hook-protocol'
import type { Answer, Ledger } from './ledger.ts'
import type { WorkspaceCode } from './workspace-code.ts'

/** All that judging one dialect's hooks in one place needs. */
export interface Court {
  readonly dialect: Dialect
  readonly place: Place
  readonly hookFolders: readonly string[]
  readonly ledger: Ledger
  readonly code: WorkspaceCode
  readonly readOnly?: boolean
  /** Answers that could not be stored, and hold for this process only. */
  readonly unstored: readonly Answer[]
  trustedAtHome(): Promise<boolean>
  keep(answer: Answer): Promise<void>
}
