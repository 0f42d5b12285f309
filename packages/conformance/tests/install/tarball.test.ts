import { readdirSync } from 'node:fs'
import { expect, it } from 'vitest'
import { readSessionLogs, runDsh } from '../../src/index.ts'
import { INSTALLED_CLI, manifestOf, newUser, PROFILE, tarballOf } from './new-user.ts'

it('gives both bridges and the CLI from one tarball, with nothing to fetch and no config', async () => {
  const user = await newUser()
  await user.plugin('add', '--offline', tarballOf('.'))
  const installed = readdirSync(user.workspace.path(`${PROFILE}/node_modules`))
  expect(installed.filter((name) => !name.startsWith('.'))).toEqual(['dsh-hookbridge'])
  expect(await user.start(INSTALLED_CLI, '--version')).toBe(`${manifestOf('.').version}\n`)

  await user.start(INSTALLED_CLI, 'trust', '--yes')
  await user.expectBlocksBy(['claude-code', 'codex'])
})

it('takes config for one of its bridges under the row `hookbridge`', async () => {
  const user = await newUser()
  await user.plugin('add', tarballOf('.'))
  const config = { trust: 'all', 'claude-code': { enabled: false } }
  await user.expectBlocksBy(['codex'], { patches: [{ id: 'hookbridge', config }] })
})

it('leaves DSH starting and old sessions opening once it is removed', async () => {
  const user = await newUser()
  const patches = [{ id: 'hookbridge', config: { trust: 'all' } }]
  await user.plugin('add', tarballOf('.'))
  await user.expectBlocksBy(['claude-code', 'codex'], { patches })
  await user.plugin('remove', 'dsh-hookbridge')

  const { exitCode, requests } = await runDsh(user.workspace, { patches, prompts: ['again'] })
  expect(exitCode).toBe(0)
  expect(requests.find(({ lane }) => lane === 'main')?.text).toContain('MARK-claude-code')
  expect(user.workspace.read('project/made-claude-code')).toBe('')
  const logs = readSessionLogs(user.workspace)
  expect(logs).toHaveLength(1)
  expect(logs[0]?.events.map(({ type }) => type)).toContain('hook/result')
})
