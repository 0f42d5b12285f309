import { beforeAll, expect, it } from 'vitest'
import { type LoopbackRegistry, startRegistry } from './loopback-registry.ts'
import { GUARDED, INSTALLED_CLI, manifestOf, newUser, snapshot } from './new-user.ts'
import { run } from './run.ts'

const CLAUDE_CODE = '@dsh-hookbridge/bridge-claude-code'
const CODEX = '@dsh-hookbridge/bridge-codex'
const CLI = '@dsh-hookbridge/cli'

let registry: LoopbackRegistry

beforeAll(async () => {
  registry = await startRegistry(snapshot.env.npm_config_registry ?? '')
  const env = { ...snapshot.env, ...registry.env }
  const target = await run(['pnpm', 'config', 'get', 'registry'], snapshot.checkout, env)
  if (!target.startsWith('http://127.0.0.1:')) throw new Error(`Refusing to publish to ${target}`)
  await run(['pnpm', 'exec', 'changeset', 'publish'], snapshot.checkout, env)
  return () => registry.close()
})

it.for([
  { added: [CLAUDE_CODE], dialects: ['claude-code'] },
  { added: [CODEX], dialects: ['codex'] },
  { added: [CLAUDE_CODE, CODEX], dialects: ['claude-code', 'codex'] },
  { added: ['dsh-hookbridge', CLAUDE_CODE], dialects: ['claude-code', 'codex'] },
] as const)('runs each hook of $dialects once in a profile with $added', async ({ added, dialects }) => {
  const user = await newUser(GUARDED, registry.env)
  await user.plugin('add', ...added)
  const rows = ['hookbridge', 'hookbridge-claude-code', 'hookbridge-codex']
  await user.expectBlocksBy(dialects, { patches: rows.map((id) => ({ id, config: { trust: 'all' } })) })
})

it('trusts a project for a single bridge with the separate CLI', async () => {
  const user = await newUser(GUARDED, registry.env)
  await user.plugin('add', CODEX, CLI)
  expect(await user.start(INSTALLED_CLI, '--version')).toBe(`${manifestOf('packages/cli').version}\n`)
  await user.start(INSTALLED_CLI, 'trust', '--yes')
  await user.expectBlocksBy(['codex'])
})
