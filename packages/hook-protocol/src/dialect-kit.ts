import type { Subject } from './dialect.ts'
import type { Outcome } from './outcome.ts'
import type { ToolCall } from './tool-call.ts'

/** The subject of an event that is matched on one plain value. */
export const named = (name: string): Subject => ({ names: [name] })

/** The server of a tool named `mcp__SERVER__TOOL`. */
export const mcpServerOf = (name: string): string | undefined => /^mcp__(.+?)__/.exec(name)?.[1]

/** A call of a tool that no dialect translates. */
export function untranslatedCall(name: string, args: ToolCall['args']): ToolCall {
  return { id: 'call', kind: mcpServerOf(name) ? 'mcp' : 'other', nativeName: name, args }
}

/** Fills in each `${NAME}` that `valueOf` knows. */
export function fillPlaceholders(text: string, valueOf: (name: string) => string | undefined): string {
  return text.replace(/\$\{([\w.-]+)\}/g, (whole, name: string) => valueOf(name) ?? whole)
}

/** A shell call's two streams as one text. */
export function mergedOutput({ stdout, stderr }: { stdout?: unknown; stderr?: unknown }): string {
  const [out, err] = [stdout, stderr].map((text) => (typeof text === 'string' ? text : ''))
  return out && err && !out.endsWith('\n') ? `${out}\n${err}` : `${out}${err}`
}

/** "exited with code 1: …", to follow "The hook". */
export function exitProblem({ code, stderr }: { code: number; stderr: string }): string {
  const text = stderr.trim()
  return `exited with code ${code}${text ? `: ${text}` : ''}`
}

/** Plain text decides nothing. When it holds what was meant as a decision, a guard is failing, and the user should hear. */
export function strayDecision(plainText: string): Outcome {
  const holdsOne = /"(permissionDecision|decision)"\s*:\s*"(deny|block|ask)"/.test(plainText)
  return holdsOne ? { problem: 'printed other text around its JSON, so its decision was ignored' } : {}
}
