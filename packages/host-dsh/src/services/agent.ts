import { AsyncLocalStorage } from 'node:async_hooks'
import type { JsonObject, ModelQuestion } from '@dsh-hookbridge/hook-protocol'
import { startSubagent } from '../compat.ts'
import type { Agent } from '../dsh.ts'
import { textBlocks } from '../messages.ts'
import { type Asker, need } from './asker.ts'
import { routeFor } from './model.ts'

const READING_TOOLS = ['read', 'read_image', 'glob', 'grep']
const MARK = 'hookbridgeJudge'

/** A second way to know a judge, for a host that drops the mark: it is the one child born while this is set. */
const starting = new AsyncLocalStorage<{ parentId: string | undefined }>()

/** Whether this agent was started to judge for a hook, and so fires none. Ask once for each agent. */
export function isJudge({ options, session: { header } }: Agent): boolean {
  const birth = starting.getStore()
  const isAwaited = !!birth?.parentId && header.origin === 'subagent' && header.parentSession === birth.parentId
  if (isAwaited) birth.parentId = undefined
  return isAwaited || options[MARK] === true
}

export async function askAgent(
  asker: Asker,
  { text, model, signal }: ModelQuestion,
  outputSchema: JsonObject,
): Promise<unknown> {
  const { agent } = asker
  const route = await routeFor(asker, model)
  const request = {
    parent: agent,
    prompt: textBlocks(text),
    outputSchema,
    toolFilter: { allow: READING_TOOLS.filter((name) => need(asker, 'tools').get(name, agent)) },
    agentOptions: { provider: route.provider, model: route.model, [MARK]: true },
  }
  const run = await starting.run({ parentId: agent.session.id }, () =>
    startSubagent(need(asker, 'subagents'), 'Hook', signal, request),
  )
  // On newer lines the signal covers only the start.
  const stop = () => void run.dispose().catch(() => {})
  signal.addEventListener('abort', stop)
  try {
    return (await run.result).structured
  } finally {
    signal.removeEventListener('abort', stop)
    await run.dispose()
  }
}
