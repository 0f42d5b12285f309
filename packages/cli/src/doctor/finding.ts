import type { ValuePath } from '@dsh-hookbridge/hook-protocol'
import type { Fault } from '../faults.ts'

export interface Finding extends Fault {
  /** The kind of fault, for scripts. */
  readonly code: string
  readonly fix: string
  /** The hook's id. */
  readonly hook?: string
  /** Where in the file, until the line is worked out. */
  readonly path?: ValuePath
}

const finding =
  (severity: Fault['severity']) =>
  (code: string, message: string, fix: string): Finding => ({ severity, code, message, fix })

export const error = finding('error')
export const warning = finding('warning')
