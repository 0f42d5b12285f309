import {
  asText,
  type JsonObject,
  lookUp,
  messageOf,
  parseJson,
  type Scene,
  type ToolCall,
  type ToolResult,
  untranslatedCall,
} from '@dsh-hookbridge/hook-protocol'
import { DIALECTS } from '../dialects.ts'
import { DSH_TOOLS } from '../dsh-tools.ts'
import { likelyOf, UsageError } from '../usage.ts'

export type Files = Pick<Scene, 'cwd' | 'homeDir' | 'readFile'>

const TOOLS = Object.values(DSH_TOOLS)
const HOME_NAMES = DIALECTS.flatMap(({ toolSubjects }) => toolSubjects.flatMap(({ names }) => names))

/** For the tools that Claude Code has no name for. */
const OTHER_SAMPLES: Readonly<Record<string, JsonObject>> = {
  apply_patch: { command: '*** Begin Patch\n*** Add File: example.txt\n+hello\n*** End Patch' },
  spawn_agent: { message: 'Say hello.' },
}

/** The call that DSH would make for a tool written in any dialect's terms. */
export function callOf(written: string, given: JsonObject | undefined, files: Files): ToolCall {
  const native = TOOLS.find(({ names }) => names.includes(written))
  const name = native?.as ?? written
  const sample = TOOLS.find((tool) => tool.as === name)?.sample ?? lookUp(OTHER_SAMPLES, name) ?? {}
  const input = given ?? sample
  const [needed] = Object.keys(sample)
  if (needed && !(needed in input))
    throw new UsageError(`The input of ${written} needs "${needed}", as in ${JSON.stringify(sample)}.`)

  const call = readCall(name, input, files) ?? unknownCall(name, input)
  const nativeName = native ? written : (DSH_TOOLS[call.kind]?.names[0] ?? name)
  return { ...call, nativeName, nativeArgs: input }
}

function readCall(name: string, input: JsonObject, files: Files): ToolCall | undefined {
  try {
    return DIALECTS.values()
      .map((dialect) => dialect.readCall(name, input, files))
      .find(Boolean)
  } catch (error) {
    throw new UsageError(`The input of ${name} is not valid: ${messageOf(error)}.`)
  }
}

/** A slip in a tool's name would slide past every guard, and look like a pass. */
function unknownCall(name: string, input: JsonObject): ToolCall {
  const isReal = /^[a-z]/.test(name) || DIALECTS.some(({ absentTools }) => absentTools.includes(name))
  const likely = !isReal && likelyOf(name, HOME_NAMES)
  if (likely) throw new UsageError(`Unknown tool ${JSON.stringify(name)}. Did you mean ${likely}?`)
  return untranslatedCall(name, input)
}

/** What the call would give if its output were `text`. An exit code other than 0 makes any tool fail. */
export function resultOf({ kind, args }: ToolCall, text: string, exitCode: number, files: Files): ToolResult {
  if (kind === 'shell' || kind === 'powershell')
    return { text, isError: false, facts: { stdout: text, stderr: '', exitCode } }
  if (exitCode !== 0) return { text: text || 'The tool failed.', isError: true, facts: {} }

  const before = files.readFile(asText(args.path)) ?? null
  const content = text || (before ?? '')
  const lines = text.split('\n').filter(Boolean)
  const facts: Partial<Record<ToolCall['kind'], JsonObject>> = {
    read: { content, startLine: 1, totalLines: content.split('\n').length },
    write: { before, after: args.content },
    edit: { before, after: before?.replace(asText(args.oldText), () => asText(args.newText)) },
    glob: { paths: lines },
    grep: { matches: lines.map((line, index) => ({ path: 'example.txt', lineNumber: index + 1, line })) },
    fetch: { status: 200, body: text },
    search: { sources: [], summary: text },
    agent: { agentId: 'agent', answer: text },
    todo: { before: [], after: args.todos },
    mcp: { content: [{ type: 'text', text }] },
  }
  return { text, isError: false, facts: facts[kind] ?? { value: parseJson(text).value } }
}
