import type { Dialect, HandlerType } from '@dsh-hookbridge/hook-protocol'
import { decode, refuse } from './decode.ts'
import { expand, inherit, variables } from './environment.ts'
import { EVENTS, UNCARRIED_EVENTS } from './events.ts'
import { HANDLER_FIELDS, readHandler } from './handlers.ts'
import { meetsCondition } from './if-rules.ts'
import { compileMatcher, watchedFiles } from './matcher.ts'
import { payload } from './payload.ts'
import { ABSENT_TOOLS, readCall, TOOL_SUBJECTS } from './tools.ts'
import { transcriptLines } from './transcript.ts'

const MODEL_TIMEOUTS_MS: Partial<Record<HandlerType, number>> = { prompt: 30_000, agent: 60_000 }

export const claudeCode: Dialect = {
  name: 'claude-code',
  title: 'Claude Code',
  events: EVENTS,
  uncarriedEvents: UNCARRIED_EVENTS,
  handlerFields: HANDLER_FIELDS,
  toolSubjects: TOOL_SUBJECTS,
  absentTools: ABSENT_TOOLS,
  process: { shell: 'sh', termGraceMs: 1000, heldOutputWaitMs: 500, firstLineDetaches: true, backgroundAtOnce: 64 },
  afterCompaction: ['session-start', 'compact-after'],
  reportedDenial: 'last',
  maxStopBlocks: (env) => Number.parseInt(env.CLAUDE_CODE_STOP_HOOK_BLOCK_CAP ?? '', 10) || 8,
  timeoutMs: ({ event, handler }) => MODEL_TIMEOUTS_MS[handler.type] ?? EVENTS[event]?.timeoutMs ?? 0,
  readHandler,
  compileMatcher,
  meetsCondition,
  watchedFiles,
  payload,
  inherit,
  variables,
  expand,
  decode,
  refuse,
  readCall,
  transcriptHead: () => [],
  transcriptLines,
}
