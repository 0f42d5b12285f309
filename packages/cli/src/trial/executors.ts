import { agentExecutor } from '@dsh-hookbridge/executor-agent'
import { commandExecutor } from '@dsh-hookbridge/executor-command'
import { httpExecutor } from '@dsh-hookbridge/executor-http'
import { mcpExecutor } from '@dsh-hookbridge/executor-mcp'
import { promptExecutor } from '@dsh-hookbridge/executor-prompt'
import type { HostServices } from '@dsh-hookbridge/hook-protocol'
import type { BridgeParts } from '@dsh-hookbridge/runtime'

/** One event leaves no time for standby to pay. */
export const executors: BridgeParts['executors'] = ({ shellDialect, sandboxMode }) => [
  commandExecutor({ shellDialect, sandboxMode, standby: false }),
  httpExecutor(),
  mcpExecutor(),
  promptExecutor(),
  agentExecutor(),
]

const needs = (what: string) => () => Promise.reject(new Error(`it needs DSH, for ${what}`))

export const NO_HOST: HostServices = {
  callMcpTool: needs('its MCP servers'),
  askModel: needs('its model'),
  askAgent: needs('a subagent'),
  runConfined: needs('the sandbox that sandboxMode asks for'),
}
