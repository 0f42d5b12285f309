import type { HostServices } from '@dsh-hookbridge/hook-protocol'
import { askAgent } from './agent.ts'
import type { Asker } from './asker.ts'
import { runConfined } from './confined.ts'
import { callMcpTool } from './mcp.ts'
import { askModel } from './model.ts'

/** What executors may ask of DSH on behalf of one agent. */
export function servicesFor(asker: Asker): HostServices {
  return {
    callMcpTool: (server, tool, input, signal) => callMcpTool(asker, server, tool, input, signal),
    askModel: (question) => askModel(asker, question),
    askAgent: (question, schema) => askAgent(asker, question, schema),
    runConfined: (command) => runConfined(asker, command),
  }
}
