import { expect, it } from 'vitest'
import { STOCK_CALLS } from '../../cli/src/dsh-tools.ts'
import { toToolCall } from '../../host-dsh/src/tools/calls.ts'

// The command works with no DSH, so it has a list of its own.
it('the command takes each stock tool for the same kind as a session does', () => {
  const inSession = STOCK_CALLS.map(({ nativeName }) =>
    toToolCall('call', nativeName, { command: 'str_replace' }, { cwd: '/', homeDir: '/' }),
  )
  expect(inSession.map(({ kind }) => kind)).toEqual(STOCK_CALLS.map(({ kind }) => kind))
})
