import { createHash, randomUUID } from 'node:crypto'
import { asList, asObject, type JsonObject } from '@dsh-hookbridge/hook-protocol'
import type { Block } from '../dsh.ts'
import { textOf } from '../messages.ts'
import { type Asker, need } from './asker.ts'

const LONGEST_NAME = 64
const HASH_LENGTH = 12

/** DSH's name for a server's tool. One that it has to shorten or clean up gets a hash. */
function publicName(server: string, tool: string): string {
  const plain = `mcp__${server}__${tool}`
  const cleaned = plain.replace(/[^\w-]/g, '_')
  if (cleaned === plain && plain.length <= LONGEST_NAME) return plain
  const hash = createHash('sha256').update(`${server}\0${tool}`).digest('hex').slice(0, HASH_LENGTH)
  return `${cleaned.slice(0, LONGEST_NAME - HASH_LENGTH - 1)}_${hash}`
}

/** The tool's own body is called, outside DSH's pipeline, so the call fires no hooks and is not logged. */
export async function callMcpTool(
  asker: Asker,
  server: string,
  tool: string,
  input: JsonObject,
  signal: AbortSignal,
): Promise<string> {
  const { agent } = asker
  // A plugin's server, `plugin:PLUGIN:SERVER`, may be set up in DSH under its whole name or its last part.
  const names = [server, server.replaceAll(':', '_'), server.replace(/^plugin:[^:]+:/, '')].map((each) =>
    publicName(each, tool),
  )
  const tools = need(asker, 'tools')
  const name = names.find((each) => tools.get(each, agent))
  if (!name) throw new Error(`no MCP server "${server}" with a tool "${tool}" is connected in DSH`)
  const callId = `hook-${randomUUID()}`
  const exec = {
    callId,
    rootCallId: callId,
    token: Symbol(callId),
    name,
    arguments: input,
    agent,
    signal,
    deferContext() {},
    concludeTurn() {},
  }
  return textOf(asList(asObject(await tools.get(name, agent)?.execute(input, exec)).content) as Block[])
}
