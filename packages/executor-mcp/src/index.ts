import type { Executor, JsonObject, McpHandler } from '@dsh-hookbridge/hook-protocol'
import { fillFields } from './fill-fields.ts'

/** Calls an MCP tool through the host, and reads its text as the hook's stdout. */
export function mcpExecutor(): Executor<McpHandler> {
  return {
    type: 'mcp_tool',
    async run({ handler, payload, host, signal }) {
      if (!host.callMcpTool) return { status: 'failed', problem: 'needs an MCP client, and there is none here' }
      const input = fillFields(handler.input ?? {}, payload, handler.strictFields ?? false) as JsonObject
      const stdout = await host.callMcpTool(handler.server, handler.tool, input, signal)
      return { status: 'exited', code: 0, stdout, stderr: '' }
    },
  }
}
