import { randomUUID } from 'node:crypto'
import {
  absolutePath,
  isObject,
  type JsonObject,
  lookUp,
  type Occurrence,
  type OccurrenceKind,
  parseJson,
  type SessionFacts,
} from '@dsh-hookbridge/hook-protocol'
import { factsAt, readPlainFile } from '@dsh-hookbridge/runtime'
import { optionTypes } from '../arguments.ts'
import { EVENT_OPTIONS } from '../command-table.ts'
import { DIALECTS, EVENT_NAMES } from '../dialects.ts'
import { oneOf, UsageError, wholeNumber } from '../usage.ts'
import { callOf, type Files, resultOf } from './call.ts'

/** An event to fire, with the session around it. */
export interface Happening {
  readonly event: string
  readonly occurrence: Occurrence
  readonly facts: SessionFacts
}

export const EVENT_KEYS = Object.keys(optionTypes(EVENT_OPTIONS))
const FOR_EVERY_EVENT = ['model', 'agent', 'skill']

/** Gives the value of an option, and notes that the event has a use for it. */
type Take = (key: string) => string | undefined

function inputOf(text: string | undefined): JsonObject | undefined {
  const { value } = parseJson(text ?? '')
  if (text === undefined || isObject(value)) return value as JsonObject | undefined
  throw new UsageError(`The input must be a JSON object, as in {"command":"ls"}, got ${text}`)
}

function builders(take: Take, event: string, files: Files) {
  const choice = <Name extends string>(key: string, ...names: [Name, ...Name[]]) =>
    oneOf(key, take(key) ?? names[0], names)
  const call = () => callOf(take('tool') ?? 'Bash', inputOf(take('input')), files)
  const message = () => take('message') ?? 'Done.'
  const path = (otherwise: string) => absolutePath(take('path') ?? otherwise, files)
  const stopping = () => ({ continued: take('continued') === 'true', lastMessage: message() })
  const task = () => ({ id: '1', subject: message() })
  const compaction = () => ({ trigger: choice('trigger', 'manual', 'auto') })
  const modelSwitch = () => ({ from: 'unknown', to: take('model') ?? 'other' })
  const request = () => ({ id: 'request', attempt: 1, purpose: 'reply' as const })

  const details: { [Kind in OccurrenceKind]: () => Omit<Occurrence<Kind>, 'kind'> } = {
    'session-start': () => ({ source: choice('source', 'startup', 'resume', 'clear', 'compact', 'fork') }),
    'session-end': () => ({ reason: take('reason') ?? 'other' }),
    setup: () => ({ trigger: choice('trigger', 'init', 'maintenance') }),
    'instructions-loaded': () => ({
      path: path('AGENTS.md'),
      scope: 'project',
      reason: choice('reason', 'start', 'nested', 'compact'),
    }),
    prompt: () => ({ prompt: take('prompt') ?? 'Hello.' }),
    'prompt-expansion'() {
      const prompt = take('prompt') ?? '/example'
      const [, command = '', args = ''] = /^\/?(\S*)\s*(.*)$/s.exec(prompt) ?? []
      return { prompt, command, args, scope: 'project' }
    },
    'tool-before': () => ({ call: call() }),
    'permission-request': () => ({ call: call() }),
    'permission-denied': () => ({ call: call(), reason: take('reason') ?? 'The user refused it.' }),
    'tool-after'() {
      const made = call()
      const exitCode = wholeNumber('The exit code', take('exit-code') ?? (event.endsWith('Failure') ? '1' : '0'))
      return { call: made, result: resultOf(made, take('result') ?? '', exitCode, files), durationMs: 0 }
    },
    'tool-batch': () => ({ calls: [{ call: call(), text: take('result') ?? '' }] }),
    'message-shown': () => ({ id: 'message', text: message() }),
    stop: stopping,
    'turn-failed': () => ({
      cause: choice('reason', 'unknown', 'authentication', 'billing', 'rate-limit', 'server', 'request', 'model'),
      message: message(),
    }),
    interrupt: () => ({}),
    'subagent-start': () => ({}),
    'subagent-stop': stopping,
    'task-created': task,
    'task-completed': task,
    notification: () => ({ about: choice('reason', 'permission', 'idle'), message: message() }),
    'compact-before': compaction,
    'compact-after': () => ({ ...compaction(), summary: message() }),
    'model-switch-before': modelSwitch,
    'model-switch-after': modelSwitch,
    'model-request-before': request,
    'model-request-after': () => ({ ...request(), status: 'completed' }),
    'config-change': () => ({ path: path('.claude/settings.json'), label: take('source') ?? 'project_settings' }),
    'cwd-change': () => ({ from: files.cwd, to: path('.') }),
    'file-change': () => ({ path: path('.env'), change: choice('reason', 'change', 'add', 'unlink') }),
  }
  return details
}

function kindOf(event: string): OccurrenceKind {
  const spec = DIALECTS.map(({ events }) => lookUp(events, event)).find(Boolean)
  if (spec) return spec.on
  const why = DIALECTS.map(({ uncarriedEvents }) => lookUp(uncarriedEvents, event)).find(Boolean)
  if (why) throw new UsageError(`${event} never fires here: ${why}.`)
  return kindOf(oneOf('event', event, EVENT_NAMES))
}

/** `given` has the options of `run`, by name. One that the event has no use for is refused rather than dropped. */
export function happeningOf(
  event: string,
  given: Readonly<Record<string, string | undefined>>,
  { cwd, homeDir }: Omit<Files, 'readFile'>,
): Happening {
  const kind = kindOf(event)
  const taken = new Set(FOR_EVERY_EVENT)
  const take: Take = (key) => taken.add(key) && given[key]
  const occurrence = { kind, ...builders(take, event, { cwd, homeDir, readFile: readPlainFile })[kind]() } as Occurrence
  const spare = EVENT_KEYS.find((key) => given[key] !== undefined && !taken.has(key))
  if (spare) throw new UsageError(`${event} takes no ${spare}. It takes ${[...taken].sort().join(', ')}.`)

  const inSubagent = given.agent !== undefined || kind.startsWith('subagent-')
  const facts = factsAt(cwd)
  const subagent = inSubagent ? { id: randomUUID(), type: given.agent } : undefined
  return { event, occurrence, facts: { ...facts, model: given.model ?? facts.model, subagent } }
}
