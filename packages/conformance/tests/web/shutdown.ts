import { expect } from 'vitest'
import { test } from './fixture.ts'
import { captures, runs } from './hooks.ts'

export function shutdownTests(): void {
  test('SessionEnd runs on SIGTERM', async ({ app }) => {
    await app.open('ending', { SessionEnd: runs(captures('end')) })
    await app.turn('hello')
    app.dsh.child.kill('SIGTERM')
    await app.dsh.trace
    expect(app.payloads('end')).toMatchObject([{ cwd: app.workspace.path('home/ending') }])
  })
}
