import { describe } from 'vitest'
import { approvalTests } from './approval.ts'
import { skipsBrowser } from './browser.ts'
import { test } from './fixture.ts'
import { hooksCommandTests } from './hooks-command.ts'
import { noticeTests } from './notices.ts'
import { presetTests } from './presets.ts'
import { shutdownTests } from './shutdown.ts'
import { trustTests } from './trust.ts'

// One file, so that one DSH and one browser serve every test.
describe.skipIf(skipsBrowser)("DSH's web app", () => {
  // A DSH that cannot start fails once, and not again in each test.
  test.beforeAll(({ app }) => app.chat.composer.waitFor())
  test.afterEach(async ({ app, task }) => {
    if (task.result?.state === 'fail') await app.chat.screenshot(`failed-${task.id}`)
  })

  trustTests()
  noticeTests()
  hooksCommandTests()
  approvalTests()
  presetTests()
  // Last, since it ends DSH.
  shutdownTests()
})
