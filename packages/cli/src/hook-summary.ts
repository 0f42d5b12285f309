import { describeHandler, type Hook } from '@dsh-hookbridge/hook-protocol'
import type { RunStatus } from '@dsh-hookbridge/runtime'
import type { Style } from './output.ts'

/** A hook as every command's JSON gives it. Headers stay out: they often hold a token. */
export function summaryOf({ id, dialect, event, matcher, handler, origin }: Hook) {
  return {
    id,
    dialect,
    event,
    matcher,
    if: handler.condition,
    type: handler.type,
    command: describeHandler(handler),
    timeoutMs: handler.timeoutMs,
    async: handler.background ? true : undefined,
    scope: origin.scope,
    plugin: origin.plugin?.name,
    file: origin.file,
  }
}

export const STATUS_STYLES: Record<RunStatus, Style> = {
  ok: 'green',
  allowed: 'green',
  asked: 'yellow',
  blocked: 'red',
  rewrote: 'cyan',
  halted: 'red',
  failed: 'red',
  cancelled: 'dim',
  background: 'dim',
}
