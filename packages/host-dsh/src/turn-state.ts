import type { ToolCall } from '@dsh-hookbridge/hook-protocol'

/** What holds for one turn of one agent, and is forgotten with it. */
export class TurnState {
  /** A hook has asked for the turn to end, for this reason. It ends at the next point where DSH lets it. */
  halt: string | undefined
  /** A Stop hook has sent the model back. */
  continued = false
  /** Stop blocks since the last tool call, by dialect. */
  readonly stopBlocks = new Map<string, number>()
  /** The finished calls of the present reply. */
  batch: { call: ToolCall; text: string }[] = []
  /** Tries of the present model request. */
  attempts = 0
  /** A change of model that hooks have refused. */
  refusedModel: string | undefined
  /** Aborts when the model has replied, which ends the time for getting hooks ready. */
  thinking: AbortController | undefined
}
