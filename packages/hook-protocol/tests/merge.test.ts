import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { type HookRun, merge, mergeVerdicts, type Outcome } from '../src/index.ts'

const runOf = (outcome: Outcome) => ({ outcome }) as HookRun
const callOf = (command: string) => ({ id: 'c', kind: 'shell' as const, nativeName: 'bash', args: { command } })

const outcomes = fc.array(
  fc.record(
    {
      decision: fc.constantFrom('allow', 'ask', 'deny'),
      reason: fc.string(),
      halt: fc.string(),
      call: fc.string().map(callOf),
      context: fc.array(fc.record({ text: fc.string() })),
    },
    { requiredKeys: [] },
  ),
)

describe('merge', () => {
  it('keeps a rewrite when another hook asks for approval', () => {
    const verdict = merge([
      runOf({ decision: 'allow', call: callOf('ls -a') }),
      runOf({ decision: 'ask', reason: 'sure?' }),
    ])
    expect(verdict).toMatchObject({ decision: 'ask', reason: 'sure?', call: { args: { command: 'ls -a' } } })
  })

  it('gives the model one denial where the dialect reports one, and the user all', () => {
    const runs = ['a', 'b'].map((text) => runOf({ decision: 'deny', reason: text, feedback: text }))
    expect([merge(runs, 'first').feedback, merge(runs, 'last').feedback, merge(runs).feedback]).toEqual([
      'a',
      'b',
      'a\n\nb',
    ])
    expect(merge(runs, 'first').reason).toBe('a\n\nb')
  })

  it('never loses a deny, and never rewrites a denied call', async () => {
    await fc.assert(
      fc.property(outcomes, outcomes, (before, after) => {
        expect(merge([...before, { decision: 'deny' as const }, ...after].map(runOf))).toMatchObject({
          decision: 'deny',
          call: undefined,
        })
      }),
    )
  })

  it('decides the same whether runs are merged at once or dialect by dialect', async () => {
    await fc.assert(
      fc.property(outcomes, outcomes, (first, second) => {
        const { decision, halt, call, context } = merge([...first, ...second].map(runOf))
        const inParts = mergeVerdicts([merge(first.map(runOf)), merge(second.map(runOf))])
        expect([inParts.decision, inParts.halt, inParts.call, inParts.context]).toEqual([decision, halt, call, context])
      }),
    )
  })
})
