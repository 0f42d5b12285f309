import type { Output } from './validators.ts'

/** Output that fits the event's schema and still fails the run: the reason, and the test for it. */
export type Restriction = readonly [reason: string, applies: (output: Output) => unknown]

const isSet = (value: unknown) => value !== undefined && value !== null
const isBlank = (text: string | null | undefined) => !text?.trim()
const specific = (output: Output) => output.hookSpecificOutput ?? {}

const NO_SUPPRESSING: Restriction = ['suppressOutput is not supported here', (output) => output.suppressOutput]
const NO_STOPPING: readonly Restriction[] = [
  ['"continue": false is not supported here', (output) => output.continue === false],
  ['stopReason is not supported here', (output) => isSet(output.stopReason)],
  NO_SUPPRESSING,
]
const NO_BARE_REASON: Restriction = [
  'a reason needs a decision',
  (output) =>
    isSet(output.reason) && !output.decision && output.continue !== false && !specific(output).permissionDecision,
]

export const BLOCK_NEEDS_REASON: Restriction = [
  'a block needs a reason',
  (output) => output.decision === 'block' && isBlank(output.reason) && output.continue !== false,
]

export const BEFORE_TOOL: readonly Restriction[] = [
  ...NO_STOPPING,
  ['permissionDecision "ask" is not supported', (output) => specific(output).permissionDecision === 'ask'],
  [
    'permissionDecision "allow" only carries an updatedInput',
    (output) => specific(output).permissionDecision === 'allow' && !isSet(specific(output).updatedInput),
  ],
  [
    'updatedInput needs permissionDecision "allow"',
    (output) => isSet(specific(output).updatedInput) && specific(output).permissionDecision !== 'allow',
  ],
  [
    'a deny needs a permissionDecisionReason',
    (output) => specific(output).permissionDecision === 'deny' && isBlank(specific(output).permissionDecisionReason),
  ],
  [
    'a permissionDecisionReason needs a permissionDecision',
    (output) => isSet(specific(output).permissionDecisionReason) && !specific(output).permissionDecision,
  ],
  [
    'decision "approve" is not supported',
    (output) => output.decision === 'approve' && !specific(output).permissionDecision,
  ],
  [BLOCK_NEEDS_REASON[0], (output) => BLOCK_NEEDS_REASON[1](output) && !specific(output).permissionDecision],
  NO_BARE_REASON,
]

export const ON_PERMISSION: readonly Restriction[] = [
  ...NO_STOPPING,
  ['updatedInput is not supported here', (output) => isSet(specific(output).decision?.updatedInput)],
  ['updatedPermissions is not supported', (output) => isSet(specific(output).decision?.updatedPermissions)],
  ['interrupt is not supported', (output) => specific(output).decision?.interrupt],
]

export const AFTER_TOOL: readonly Restriction[] = [
  NO_SUPPRESSING,
  ['updatedMCPToolOutput is not supported', (output) => isSet(specific(output).updatedMCPToolOutput)],
  BLOCK_NEEDS_REASON,
  NO_BARE_REASON,
]
