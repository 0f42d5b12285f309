// The bundle loads most of its libraries on first use, so a part that was bundled wrongly shows only then.
import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { AS_AT_HOME, failedChecks, loadScenarios, runDsh, SCENARIOS_DIR, type Setup } from '../../src/index.ts'
import { INSTALLED_CLI, newUser, PROFILE, snapshot, tarballOf } from './new-user.ts'
import { run } from './run.ts'

const scenarios = ['claude-code', 'codex'].flatMap((folder) => loadScenarios(join(SCENARIOS_DIR, folder)))
const patches = [{ id: 'hookbridge', config: AS_AT_HOME }]

async function installed(setup: Setup) {
  // A link into the shared store would look changed to standby each time that another test installs the same file.
  const user = await newUser(setup, { pnpm_config_package_import_method: 'copy' })
  await user.plugin('add', tarballOf('.'))
  return user
}

it.for([
  ['the HTTP client', 'http-deny'],
  ['the TOML parser', 'codex-inline-toml'],
  ['the YAML parser', 'discovery-skill-frontmatter'],
  ["Codex's regular expressions", 'codex-matcher-rust-regex'],
  ['path rules', 'if-file-glob'],
  ['the file watcher', 'event-file-changed'],
])('loads %s: %s', async ([, id]) => {
  const scenario = scenarios.find((each) => each.id === id)
  if (!scenario) throw new Error(`There is no scenario ${id}`)
  const { workspace } = await installed(scenario)
  const trace = await runDsh(workspace, { patches })
  expect(failedChecks(scenario.expect, workspace, trace)).toEqual([])
})

it('finds the line of a fault in JSON, and of a hook in TOML', async () => {
  const toml = '\n[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "echo 完成"\n'
  const files = { 'home/.claude/settings.json': '{\n  "hooks": {},\n}', 'project/.codex/config.toml': toml }
  const { workspace, start } = await installed({ files })
  expect((await runDsh(workspace, { patches })).userOutput).toMatch(/settings\.json:3\b.*a comma too many/)
  workspace.write({ 'home/.claude/settings.json': {} })
  expect(await start(INSTALLED_CLI, 'list')).toContain('config.toml:3')
})

it('holds Node, Python and bash at their gates on standby', async () => {
  const noteGate = (name: string, process = '$PPID') => `cat /proc/${process}/environ > {{out}}/${name}`
  const scripts = {
    'hook.cjs': `require('child_process').execSync(${JSON.stringify(noteGate('node'))})`,
    'hook.py': `import os\nos.system(${JSON.stringify(noteGate('python'))})`,
    'hook.sh': noteGate('bash', '$$'),
  }
  const commands = ['node {{home}}/hook.cjs', 'python3 {{home}}/hook.py', 'bash {{home}}/hook.sh']
  const { workspace } = await installed({
    files: {
      ...Object.fromEntries(Object.entries(scripts).map(([name, text]) => [`home/${name}`, text])),
      'home/.claude/settings.json': {
        hooks: { PreToolUse: [{ hooks: commands.map((command) => ({ type: 'command', command })) }] },
      },
    },
    // Standby processes start while the model is thinking.
    model: [{ delayMs: 10_000, tools: [{ name: 'Bash', input: { command: 'true' } }] }],
  })
  await runDsh(workspace)
  const gates = workspace.path(`${PROFILE}/node_modules/dsh-hookbridge/gates`)
  expect(workspace.read('out/node')).toContain(`${gates}/node.cjs`)
  expect(workspace.read('out/python')).toContain(`${gates}/python`)
  expect(workspace.read('out/bash')).toContain(`${gates}/bash.sh`)
})

it("loads every chunk without replacing the dispatcher behind the host's fetch", async () => {
  const chunks = globSync(join(snapshot.checkout, 'lib/*-*.js'))
  const script = `for (const chunk of ${JSON.stringify(chunks)}) await import(chunk)
    console.log(Object.getOwnPropertySymbols(globalThis).filter((key) => /undici.globalDispatcher/.test(key.description)))`
  expect(chunks.length).toBeGreaterThan(0)
  expect(await run([process.execPath, '--input-type=module', '--eval', script], '/', {})).toBe('[]\n')
})

it('passes on the licences of what it bundles, which leaves out the schema compiler', () => {
  const notices = readFileSync(join(snapshot.checkout, 'lib/THIRD-PARTY-NOTICES.txt'), 'utf8')
  expect(notices).toMatch(/^undici \S+ \(MIT\)\n\nMIT License/m)
  expect(notices).not.toMatch(/^ajv /m)
})
