import type { Dialect } from '@dsh-hookbridge/hook-protocol'
import { decode, refuse } from './decode.ts'
import { expand, variables } from './environment.ts'
import { EVENTS, payload } from './events.ts'
import { HANDLER_FIELDS, readHandler } from './handlers.ts'
import { compileMatcher } from './matcher.ts'
import { ABSENT_TOOLS, readCall, TOOL_SUBJECTS } from './tools.ts'
import { transcriptHead, transcriptLines } from './transcript.ts'

export { eventKey, trustHash } from './handlers.ts'
export { parsePatch } from './patch-format.ts'

export const codex: Dialect = {
  name: 'codex',
  title: 'Codex',
  events: EVENTS,
  uncarriedEvents: {},
  handlerFields: HANDLER_FIELDS,
  toolSubjects: TOOL_SUBJECTS,
  absentTools: ABSENT_TOOLS,
  process: { shell: 'account', termGraceMs: 0, firstLineDetaches: false, inputEnding: '', backgroundAtOnce: 8 },
  afterCompaction: ['compact-after', 'session-start'],
  reportedDenial: 'first',
  maxStopBlocks: () => 50,
  timeoutMs: ({ event }) => EVENTS[event]?.timeoutMs ?? 0,
  readHandler,
  compileMatcher,
  payload,
  inherit: (env) => env,
  variables,
  expand,
  decode,
  refuse,
  readCall,
  transcriptHead,
  transcriptLines,
}
