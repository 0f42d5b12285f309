import { expect, it } from 'vitest'
import { checkHookRecords } from '../src/index.ts'

const start = { type: 'turn/start', data: { turn: 1 } }
const end = { type: 'turn/end', data: { turn: 1 } }
const shared = { turn: 1, point: 'Stop', handlerId: 'h' }
const invoked = (more = {}) => ({ type: 'hook/invoked', data: { ...shared, dialect: 'codex', ...more } })
const result = (more = {}) => ({ type: 'hook/result', data: { ...shared, durationMs: 1, ...more } })

it('accepts a pair inside its turn', () => {
  expect(checkHookRecords([start, invoked(), result(), end])).toEqual([])
})

it.for([
  ['outside an open turn', [start, end, invoked()]],
  ['names turn 2', [start, invoked({ turn: 2 })]],
  ['no hook/invoked', [start, invoked(), result(), result()]],
  ['unknown dialect', [start, invoked({ dialect: 'other' })]],
  ['not a finite number', [start, invoked(), result({ durationMs: Infinity })]],
] as const)('rejects a record: %s', ([problem, events]) => {
  expect(checkHookRecords(events)).toEqual([{ index: events.length - 1, problem: expect.stringContaining(problem) }])
})
