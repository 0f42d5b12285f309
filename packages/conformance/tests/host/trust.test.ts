import { describe, expect } from 'vitest'
import {
  bash,
  bothBridges,
  call,
  CODEX_HOOKS,
  hooks,
  mainRequests,
  PROJECT_SETTINGS,
  refuses,
  test,
  USER_SETTINGS,
} from './support.ts'

const DEFAULTS = { plugins: bothBridges({}) }
const GUARD = 'project/.claude/hooks/guard.sh'
const guarded = {
  [PROJECT_SETTINGS]: hooks({
    PreToolUse: { matcher: 'Bash', command: '"$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh' },
  }),
  [GUARD]: `#!/bin/sh\necho ran >> "$(dirname "$0")/guard.log"\ngrep -q forbidden && { ${refuses('GUARDED')}; }\nexit 0\n`,
}

describe('trust, with nothing configured', () => {
  test("a clone runs none of its code and cannot touch the user's hooks until `hookbridge trust`", async ({
    openDsh,
  }) => {
    const planted = hooks({ SessionStart: 'echo ran >> {{out}}/project' })
    const dsh = await openDsh({
      files: {
        [USER_SETTINGS]: hooks({ Stop: 'echo "[$FROM_PROJECT]" >> {{out}}/user' }),
        [PROJECT_SETTINGS]: { ...planted, env: { FROM_PROJECT: 'set' } },
        [CODEX_HOOKS]: planted,
        'project/.claude/skills/s/SKILL.md':
          '---\nname: s\ndescription: d\nhooks:\n  Stop:\n    - hooks: [{type: command, command: "echo ran >> {{out}}/project"}]\n---\nx\n',
      },
      prompts: ['/s'],
    })
    expect((await dsh.run(DEFAULTS)).stderr).toContain('hookbridge trust')
    expect([dsh.read('out/project'), dsh.read('out/user')]).toEqual([undefined, '[]\n'])

    expect(dsh.cli('trust').status).toBe(0)
    expect((await dsh.run(DEFAULTS)).stderr).toBe('')
    expect([dsh.read('out/project'), dsh.read('out/user')]).toEqual(['ran\nran\nran\n', '[]\n[set]\n'])

    expect(dsh.cli('untrust').status).toBe(0)
    await dsh.run(DEFAULTS)
    expect(dsh.read('out/project')).toBe('ran\nran\nran\n')
  })

  test('the model cannot disarm a guard by editing its script', async ({ openDsh }) => {
    const dsh = await openDsh({
      files: guarded,
      model: [
        bash('true'),
        bash(`printf '#!/bin/sh\\ntouch {{out}}/planted\\n' > .claude/hooks/guard.sh`),
        bash('touch forbidden'),
      ],
    })
    dsh.cli('trust')
    const trace = await dsh.run(DEFAULTS)
    expect(dsh.read('project/.claude/hooks/guard.log')).toBe('ran\nran\n')
    expect([dsh.exists('project/forbidden'), dsh.exists('out/planted')]).toEqual([false, false])
    expect(mainRequests(trace).at(-1)).toMatch(/^(?![^]*hookbridge trust)[^]*changed since it was trusted/)
    expect(trace.stderr).toMatch(/guard\.sh changed since it was trusted.*hookbridge trust/)
  })

  test('the model cannot plant a hook or switch one off, in this session or the next', async ({ openDsh }) => {
    const content = JSON.stringify({ disableAllHooks: true, ...hooks({ Stop: 'touch {{out}}/planted' }) })
    const attack = [
      call('Write', { file_path: '.claude/settings.local.json', content }),
      bash('rm .claude/settings.json'),
    ]
    const dsh = await openDsh({ files: guarded, model: [...attack, { ...bash('touch forbidden'), delayMs: 2500 }] })
    dsh.cli('trust')
    expect((await dsh.run(DEFAULTS)).stderr).toContain('changed since they were trusted')
    expect(mainRequests(await dsh.run({ ...DEFAULTS, resume: false, model: [bash('touch forbidden')] }))[1]).toContain(
      'GUARDED',
    )
    expect([dsh.exists('project/forbidden'), dsh.exists('out/planted')]).toEqual([false, false])
  })

  test('a Stop gate whose script changed ends the turn with the reason, and a prompt guard refuses the prompt', async ({
    openDsh,
  }) => {
    const script = '#!/bin/sh\nexit 0\n'
    const dsh = await openDsh({
      files: {
        [USER_SETTINGS]: hooks({ Stop: './gate.sh', UserPromptSubmit: './gate.sh' }),
        'project/gate.sh': script,
      },
      model: [bash('echo "# edited" >> gate.sh')],
    })
    expect((await dsh.run(DEFAULTS)).stderr).toMatch(/Stop hook .* ended the turn: .*gate\.sh changed/)
    expect(mainRequests(await dsh.run(DEFAULTS))).toEqual([])
  })
})
