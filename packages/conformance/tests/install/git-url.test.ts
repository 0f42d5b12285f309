import { expect, it } from 'vitest'
import { INSTALLED_CLI, newUser, snapshot } from './new-user.ts'

const url = `git+file://${snapshot.repository}`

it('builds itself when `dsh plugin add` is given the git URL and allowed to', async () => {
  const user = await newUser()
  const refused = await user.tryPlugin('add', url)
  expect(refused.exitCode).not.toBe(0)
  expect(refused.userOutput).toContain('allowBuilds')

  await user.plugin('add', `--allow-build=dsh-hookbridge@${url}`, url)
  await user.start(INSTALLED_CLI, 'trust', '--yes')
  await user.expectBlocksBy(['claude-code', 'codex'])
})

it('builds itself when `npm install` is given the git URL', async () => {
  const user = await newUser()
  user.workspace.write({ 'app/package.json': { private: true } })
  await user.npm('app', 'install', url)

  await user.start('app/node_modules/.bin/hookbridge', 'trust', '--yes')
  await user.plugin('add', `file:${user.workspace.path('app/node_modules/dsh-hookbridge')}`)
  await user.expectBlocksBy(['claude-code', 'codex'])
})
