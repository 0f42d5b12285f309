import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { claudeCode } from '@dsh-hookbridge/dialect-claude-code'
import { codex } from '@dsh-hookbridge/dialect-codex'
import { parseConfig } from '@dsh-hookbridge/runtime'
import { describe, expect, it } from 'vitest'

const page = (name: string) => readFileSync(join(import.meta.dirname, '../../../docs', name), 'utf8')

const rows = [
  ...page('compatibility.md').matchAll(/^\| (event|type|field) \| `(\w+)` \| (\S+) \| (\S+) \|(.*)\|$/gm),
].map(([, kind, name = '', first, second, why = '']) => ({ kind, name, statuses: [first, second], why: why.trim() }))

describe.for([claudeCode, codex].map((dialect, column) => ({ dialect, column })))(
  'the compatibility table, for $dialect.title',
  ({ dialect, column }) => {
    const listed = (kind: string, ...statuses: string[]) =>
      rows.filter((row) => row.kind === kind && statuses.includes(row.statuses[column] ?? ''))
    const running = (kind: string) => new Set(listed(kind, 'works', 'differs').map(({ name }) => name))

    it('lists as running exactly the events, types and fields that do', () => {
      expect(running('event')).toEqual(new Set(Object.keys(dialect.events)))
      expect(running('type')).toEqual(
        new Set(Object.values(dialect.events).flatMap(({ handlerTypes }) => handlerTypes)),
      )
      expect(running('field')).toEqual(new Set(Object.values(dialect.handlerFields).flat()))
    })

    it('gives the reason that users are told for each event that cannot run', () => {
      const lowered = (entries: string[][]) =>
        Object.fromEntries(entries.map(([name, why]) => [name, why?.toLowerCase()]))
      expect(lowered(listed('event', 'cannot').map(({ name, why }) => [name, why]))).toEqual(
        lowered(Object.entries(dialect.uncarriedEvents)),
      )
    })

    it('says why for each difference', () => {
      expect(rows.filter(({ statuses, why }) => statuses[column] === 'differs' && !why)).toEqual([])
    })
  },
)

it('the configuration page has every key', () => {
  const keys = parseConfig({ unknown: 1 }).problems[0]?.split('the keys are ')[1]?.split(', ') ?? []
  expect(keys).toContain('trust')
  expect(keys.filter((key) => !page('configuration.md').includes(`\`${key}\``))).toEqual([])
})
