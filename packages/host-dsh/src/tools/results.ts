import { closeSync, constants, openSync, readSync, statSync } from 'node:fs'
import {
  asList,
  asObject,
  asText,
  type JsonObject,
  type ToolCall,
  type ToolKind,
  type ToolResult,
} from '@dsh-hookbridge/hook-protocol'
import type { Block, ExecResult } from '../dsh.ts'
import { textOf } from '../messages.ts'

interface ResultShape {
  facts(value: JsonObject, args: JsonObject): JsonObject
  /** For the tools of this kind whose value is text: the persistent shell and the editor. */
  factsOfText?(text: string): JsonObject
  /** The tool's value, changed to hold these facts. */
  value?(facts: JsonObject, original: JsonObject): JsonObject | undefined
}

const pick =
  (...keys: string[]) =>
  (value: JsonObject) =>
    Object.fromEntries(keys.map((key) => [key, value[key]]))

function endsInLineBreak(path: string): boolean {
  try {
    const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK)
    try {
      const last = Buffer.alloc(1)
      readSync(file, last, 0, 1, Math.max(0, statSync(path).size - 1))
      return last.toString() === '\n'
    } finally {
      closeSync(file)
    }
  } catch {
    return false
  }
}

const shell: ResultShape = {
  facts: ({ kind, stdout, stderr, exitCode, timedOut, jobId }) =>
    kind === 'foreground'
      ? { stdout: asObject(stdout).text, stderr: asObject(stderr).text, exitCode, timedOut }
      : { stdout: '', stderr: '', jobId: jobId ?? kind },
  factsOfText(text) {
    const [marker, code = 0] = /\n?\[exit code: (\d+)\]$/.exec(text.slice(-40)) ?? ['']
    return { stdout: text.slice(0, text.length - marker.length), stderr: '', exitCode: Number(code) }
  },
  value: ({ stdout, stderr }, original) =>
    original.kind === 'foreground'
      ? { ...original, stdout: { text: stdout, truncated: false }, stderr: { text: stderr, truncated: false } }
      : undefined,
}

const RESULTS: Partial<Record<ToolKind, ResultShape>> = {
  shell,
  powershell: shell,
  read: {
    facts({ lines, offset, totalLines, image }, { path, limit }) {
      const texts = asList(lines).map((line) => asObject(line).text)
      // DSH does not count the empty line after a file's last line break.
      const hasEmptyLast = !image && endsInLineBreak(asText(path))
      const reachesIt = hasEmptyLast && Number(offset) + texts.length > Number(totalLines) && limit !== texts.length
      const content = [...texts, ...(reachesIt ? [''] : [])].join('\n')
      return { content, startLine: offset, totalLines: Number(totalLines) + (hasEmptyLast ? 1 : 0), image }
    },
    factsOfText(text) {
      const lines = [...text.matchAll(/^ *(\d+)(?: {2}|\t)(.*)$/gm)]
      const totalLines = Number(/total of (\d+) lines/.exec(text.slice(0, text.indexOf('\n')))?.[1] ?? lines.length)
      return {
        content: lines.length > 0 ? lines.map((line) => line[2]).join('\n') : text,
        startLine: Number(lines[0]?.[1] ?? 1),
        totalLines,
      }
    },
    value({ content }, original) {
      if (original.image) return undefined
      const lines = asText(content)
        .replace(/\n$/, '')
        .split('\n')
        .map((text, index) => ({ number: Number(original.offset) + index, text }))
      return {
        ...original,
        lines,
        totalLines: Number(original.totalLines) - asList(original.lines).length + lines.length,
      }
    },
  },
  write: { facts: pick('before', 'after') },
  edit: { facts: pick('before', 'after') },
  glob: { facts: pick('paths'), value: ({ paths }, original) => ({ ...original, paths }) },
  grep: { facts: pick('matches'), value: ({ matches }, original) => ({ ...original, matches }) },
  fetch: {
    facts: ({ statusCode, body }) => ({ status: statusCode, body: asObject(body).content }),
    value: ({ body }, original) => ({ ...original, body: { kind: 'text', content: body } }),
  },
  search: {
    facts: ({ sources, content }) => ({ sources, summary: content }),
    value: ({ sources, summary }, original) => ({ ...original, sources, content: summary }),
  },
  agent: {
    facts: ({ runId, subagentId, childId, jobId, output }) => ({
      agentId: runId ?? subagentId ?? childId ?? jobId,
      answer: Array.isArray(output) ? textOf(output as Block[]) : undefined,
    }),
    value: ({ answer }, original) =>
      original.output ? { ...original, output: [{ type: 'text', text: answer }] } : undefined,
  },
  todo: { facts: ({ todos }) => ({ after: todos }) },
  question: { facts: pick('answers') },
  mcp: { facts: pick('content', 'structuredContent'), value: ({ content }) => ({ content }) },
}

/** `known` is what the result does not tell of the state before the call. The facts are worked out only if a hook needs them. */
export function toToolResult(
  { kind, args }: ToolCall,
  { isError, value, content }: ExecResult,
  known: JsonObject = {},
): ToolResult {
  const text = textOf(content)
  if (isError) return { text, isError, facts: {} }
  const shape = RESULTS[kind]
  let facts: JsonObject | undefined
  return {
    text,
    isError,
    get facts() {
      return (facts ??= {
        ...known,
        ...((typeof value === 'string' ? shape?.factsOfText?.(value) : shape?.facts(asObject(value), args)) ?? {
          value,
        }),
      })
    },
  }
}

/**
 * A hook's replacement as the tool's own value where that is possible: only then is the original gone from the log and from a
 * `run_code` program too.
 */
export function toReplacement(
  { kind }: ToolCall,
  { text, facts }: ToolResult,
  { value }: ExecResult,
): { value: unknown } | undefined {
  const shape = RESULTS[kind]
  if (typeof value === 'string') return { value: text }
  const replaced = shape ? shape.value?.(facts, asObject(value)) : facts.value
  return replaced === undefined ? undefined : { value: replaced }
}
