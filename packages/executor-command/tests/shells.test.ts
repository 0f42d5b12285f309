import { spawnSync } from 'node:child_process'
import { describe, expect, it } from 'vitest'
import { hostCommand } from '../src/confined.ts'
import { invocationOf } from '../src/invocation.ts'
import { accountShell, type Machine } from '../src/machine.ts'
import { gitBash, treeKiller } from '../src/windows.ts'
import { RULES, setUp } from './fixtures.ts'

const machine = (platform: NodeJS.Platform, files: string[], login = ''): Machine => ({
  platform,
  exists: (path) => files.includes(path),
  loginShell: () => login,
})
const account = { ...RULES, shell: 'account' as const }

it.each([
  ['linux', '/opt/zsh', '/opt/zsh'],
  ['linux', '/usr/bin/fish', '/bin/bash'],
  ['linux', '/gone/zsh', '/bin/bash'],
  ['darwin', '/usr/bin/fish', '/bin/zsh'],
] as const)('on %s, an account with %s gets %s', (platform, login, shell) => {
  expect(accountShell(machine(platform, ['/opt/zsh', '/usr/bin/fish', '/bin/bash', '/bin/zsh'], login))).toBe(shell)
})

describe('on Windows', () => {
  const BASH = 'D:\\Git\\bin\\bash.exe'
  const STUB = 'C:\\Windows\\System32\\bash.exe'
  const windows = machine('win32', [STUB, BASH, 'D:\\Git\\cmd\\git.exe', 'E:\\bash.exe'])
  const env = { Path: 'C:\\Windows\\System32;"D:\\Git\\cmd"', CLAUDE_PLUGIN_ROOT: 'C:\\a\\b', OTHER: 'C:\\c' }

  it('Git Bash runs the hook, with roots that it cannot mangle', () => {
    expect(invocationOf(setUp().job('x', { env }), 'auto', windows)).toMatchObject({
      file: BASH,
      args: ['-c', 'x'],
      env: { CLAUDE_PLUGIN_ROOT: 'C:/a/b', OTHER: 'C:\\c' },
    })
  })

  it('Git Bash is where the user says, or where Git is, and never the WSL stub', () => {
    expect(gitBash({ ...env, CLAUDE_CODE_GIT_BASH_PATH: 'E:\\bash.exe' }, windows)).toBe('E:\\bash.exe')
    expect(gitBash({ ProgramFiles: 'D:' }, windows)).toBe(BASH)
    expect(() => gitBash({ CLAUDE_CODE_GIT_BASH_PATH: 'F:\\x' }, windows)).toThrow('F:\\x')
    expect(() => gitBash(env, machine('win32', [STUB]))).toThrow('Git Bash was not found')
  })

  it("the account's shell is PowerShell, on the Windows command, unless POSIX is asked for", () => {
    const job = setUp().job({ command: 'posix', windowsCommand: 'windows' }, { env, process: account })
    const { file, args } = invocationOf(job, 'auto', windows)
    expect([file, args.at(-1)]).toEqual([
      expect.stringMatching(/powershell\.exe$/),
      expect.stringMatching(/^windows\n/),
    ])
    expect(invocationOf(job, 'posix', windows)).toMatchObject({ file: BASH, args: ['-c', 'windows'] })
  })

  it('taskkill ends the whole tree', () => {
    expect(treeKiller(7, { SystemRoot: 'D:\\W' })).toEqual({
      file: 'D:\\W\\System32\\taskkill.exe',
      args: ['/pid', '7', '/t', '/f'],
    })
  })
})

describe.skipIf(spawnSync('pwsh', ['-Version']).status !== 0)('PowerShell', () => {
  const inPowerShell = () => setUp({ 'block.ps1': 'exit 2' }, { shellDialect: 'pwsh' })

  it.each([
    [`sh -c 'exit 2' # a comment`, 2],
    ['& ./block.ps1', 2],
    ['exit 2', 2],
    [`sh -c 'exit 2'; 'recovered'`, 0],
    ['no-such-program', 1],
  ])('ends %s with code %i', async (command, code) => {
    expect(await inPowerShell().run(command)).toMatchObject({ code })
  })

  it.each(['cat', '[Console]::In.ReadLine()', '$input'])('gives the payload to %s', async (command) => {
    expect(await setUp().run({ command, shell: 'powershell' })).toMatchObject({ code: 0, stdout: '{"a":1}\n' })
  })

  it('reads placeholders from the environment, as text', async () => {
    const root = `a '" $(exit 3) 中`
    const command = `"it's \${CLAUDE_PROJECT_DIR}/x"; $CLAUDE_PROJECT_DIR; '\${CLAUDE_PROJECT_DIR}'`
    const result = await inPowerShell().run(command, { env: { CLAUDE_PROJECT_DIR: root } })
    expect(result).toMatchObject({ stdout: `it's ${root}/x\n${root}\n\${CLAUDE_PROJECT_DIR}\n` })
  })

  it("keeps args as text in a Windows host's confined shell", async () => {
    const { job, run } = inPowerShell()
    const hook = job({ command: 'sh', args: ['-c', 'echo "$0"; exit 2', `it's ’ $x`] })
    const result = await run(await hostCommand(hook, 'auto', machine('win32', [])))
    expect(result).toMatchObject({ code: 2, stdout: `it's ’ $x\n` })
  })
})
