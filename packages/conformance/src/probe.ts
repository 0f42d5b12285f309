import { join } from 'node:path'
import type { Workspace } from './workspace.ts'

/** How a host starts the MCP server `probe`. */
export function probeCommand({ out }: Workspace): { command: string; args: string[] } {
  return { command: process.execPath, args: [join(import.meta.dirname, 'probe-server.ts'), join(out, 'mcp.jsonl')] }
}
