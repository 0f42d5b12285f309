import {
  asList,
  asObject,
  asText,
  isObject,
  type JsonObject,
  mergedOutput,
  type ToolCall,
  type ToolKind,
  type ToolResult,
} from '@dsh-hookbridge/hook-protocol'
import { readShell } from '@dsh-hookbridge/shell-words'
import { structuredPatch } from 'diff/lib/patch/create.js'
import { DEFAULT_AGENT_TYPE, todosOf } from './tools.ts'

interface ResponseShape {
  response(facts: JsonObject, args: JsonObject, durationMs: number, text: string): unknown
  /** The result that a hook's replacement stands for, if it has the response's shape. */
  replaced?(output: unknown, facts: JsonObject): (Pick<ToolResult, 'text'> & Partial<ToolResult>) | undefined
}

/** Past this many changed lines a file counts as replaced whole, since a diff takes quadratic time. */
const LONGEST_DIFF = 1000

function patchOf(before: unknown, after: unknown): unknown[] {
  if (typeof before !== 'string' || typeof after !== 'string') return []
  const patch = structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength: LONGEST_DIFF })
  if (patch) return patch.hunks
  const [removed, added] = [before.split('\n').map((line) => `-${line}`), after.split('\n').map((line) => `+${line}`)]
  return [{ oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines: [...removed, ...added] }]
}

const textOfBlocks = (blocks: unknown) =>
  asList(blocks)
    .map((block) => asText(asObject(block).text))
    .join('\n')
const matchLine = (match: unknown) => [asObject(match).path, asObject(match).lineNumber, asObject(match).line].join(':')

const shell: ResponseShape = {
  response: (facts) => ({
    stdout: mergedOutput(facts).replace(/\n$/, ''),
    stderr: '',
    interrupted: facts.timedOut === true,
    isImage: false,
    noOutputExpected: false,
    backgroundTaskId: facts.jobId,
  }),
  replaced(output, facts) {
    const { stdout, stderr, interrupted } = asObject(output)
    if (typeof stdout !== 'string' || typeof stderr !== 'string' || typeof interrupted !== 'boolean') return undefined
    return { text: mergedOutput({ stdout, stderr }), facts: { ...facts, stdout, stderr } }
  },
}

const RESPONSES: Partial<Record<ToolKind, ResponseShape>> = {
  shell,
  powershell: shell,
  read: {
    response({ content, startLine, totalLines, image }, { path }) {
      if (isObject(image)) return { type: 'image', file: { type: image.mediaType, originalSize: image.bytes } }
      const numLines = content === '' ? 0 : asText(content).split('\n').length
      return { type: 'text', file: { filePath: path, content, numLines, startLine, totalLines } }
    },
    replaced(output, facts) {
      const { content } = asObject(asObject(output).file)
      return typeof content === 'string' ? { text: content, facts: { ...facts, content } } : undefined
    },
  },
  write: {
    response: ({ before = null }, { path, content }) => ({
      type: before === null ? 'create' : 'update',
      filePath: path,
      content,
      structuredPatch: patchOf(before, content),
      originalFile: before,
      userModified: false,
    }),
  },
  edit: {
    response: ({ before, after }, { path, oldText, newText, replaceAll = false }) => ({
      filePath: path,
      oldString: oldText,
      newString: newText,
      originalFile: before,
      structuredPatch: patchOf(before, after),
      userModified: false,
      replaceAll,
    }),
  },
  glob: {
    response: ({ paths }, _args, durationMs) => ({
      filenames: paths,
      numFiles: asList(paths).length,
      truncated: false,
      durationMs,
    }),
    replaced(output, facts) {
      const { filenames } = asObject(output)
      return Array.isArray(filenames)
        ? { text: filenames.join('\n'), facts: { ...facts, paths: filenames } }
        : undefined
    },
  },
  grep: {
    response({ matches }) {
      const filenames = [...new Set(asList(matches).map((match) => asObject(match).path))]
      const lines = asList(matches).map(matchLine)
      return {
        mode: 'content',
        filenames,
        numFiles: filenames.length,
        content: lines.join('\n'),
        numLines: lines.length,
      }
    },
    replaced(output) {
      const { content, filenames } = asObject(output)
      if (!Array.isArray(filenames)) return undefined
      const text = typeof content === 'string' ? content : filenames.join('\n')
      const matches = text
        .split('\n')
        .filter(Boolean)
        .map((whole) => {
          const [, path = '', lineNumber = 1, line = whole] = /^(.*?):(\d+):(.*)$/s.exec(whole) ?? []
          return { path, lineNumber: Number(lineNumber), line }
        })
      return { text, facts: { matches } }
    },
  },
  fetch: {
    response: ({ status, body }, { url }, durationMs) => ({
      bytes: Buffer.byteLength(asText(body)),
      code: status,
      codeText: '',
      result: body,
      durationMs,
      url,
    }),
    replaced(output, facts) {
      const { result } = asObject(output)
      return typeof result === 'string' ? { text: result, facts: { ...facts, body: result } } : undefined
    },
  },
  search: {
    response: ({ sources, summary }, { query }, durationMs) => ({
      query,
      results: [{ tool_use_id: '', content: sources }, ...(summary ? [summary] : [])],
      durationSeconds: durationMs / 1000,
    }),
    replaced(output) {
      const { results } = asObject(output)
      if (!Array.isArray(results)) return undefined
      const sources = results.flatMap((result) => asList(asObject(result).content))
      const summary = results.filter((result) => typeof result === 'string').join('\n')
      return { text: `${summary}\n${JSON.stringify(sources)}`, facts: { sources, summary } }
    },
  },
  agent: {
    response({ agentId, answer }, { description, prompt }, totalDurationMs) {
      if (answer === undefined) return { status: 'async_launched', agentId, description, prompt }
      const content = [{ type: 'text', text: answer }]
      return { status: 'completed', agentId, agentType: DEFAULT_AGENT_TYPE, prompt, content, totalDurationMs }
    },
    replaced(output, facts) {
      const { content } = asObject(output)
      return Array.isArray(content)
        ? { text: textOfBlocks(content), facts: { ...facts, answer: textOfBlocks(content) } }
        : undefined
    },
  },
  todo: { response: ({ before, after }) => ({ oldTodos: todosOf(before), newTodos: todosOf(after) }) },
  skill: { response: (_facts, { name }) => ({ success: true, commandName: name }) },
  question: { response: ({ answers }, { questions }) => ({ questions, answers }) },
  plan: { response: (_facts, { plan }) => ({ plan, isAgent: false }) },
  mcp: {
    response: ({ content }) => content,
    replaced(output) {
      const text = typeof output === 'string' ? output : JSON.stringify(output)
      const content = Array.isArray(output) ? output : [{ type: 'text', text }]
      return { text: textOfBlocks(content), facts: { content } }
    },
  },
}

const UNTRANSLATED: ResponseShape = {
  response: (facts, _args, _durationMs, text) => facts.value ?? text,
  replaced: (value) => ({ text: typeof value === 'string' ? value : JSON.stringify(value), facts: { value } }),
}

export function toolResponse({ kind, args }: ToolCall, { facts, text }: ToolResult, durationMs = 0): unknown {
  return (RESPONSES[kind] ?? UNTRANSLATED).response(facts, args, Math.round(durationMs), text)
}

export function withOutput({ kind }: ToolCall, result: ToolResult, output: unknown): ToolResult | undefined {
  const replaced = (RESPONSES[kind] ?? UNTRANSLATED).replaced?.(output, result.facts)
  return replaced && { ...result, ...replaced }
}

/** Programs whose exit code 1 is an answer ("no match", "they differ") and not a failure. */
const ANSWERS_WITH_1 = new Set(['grep', 'egrep', 'fgrep', 'rg', 'find', 'diff', 'test', '['])

export function hasFailed({ args }: ToolCall, { isError, facts: { exitCode = 0, timedOut } }: ToolResult): boolean {
  if (isError || timedOut) return true
  if (exitCode !== 1) return exitCode !== 0
  return !ANSWERS_WITH_1.has(readShell(asText(args.command)).commands.at(-1)?.words[0]?.value ?? '')
}

export function errorText({ isError, text, facts }: ToolResult): string {
  if (isError || typeof facts.exitCode !== 'number') return text.replace(/^Error: /, '')
  return `Exit code ${facts.exitCode}\n${mergedOutput(facts)}`.trimEnd()
}
