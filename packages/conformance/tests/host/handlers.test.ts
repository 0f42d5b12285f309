import { globSync, utimesSync } from 'node:fs'
import { describe, expect } from 'vitest'
import {
  bash,
  call,
  capture,
  CODEX_HOOKS,
  hooks,
  jsonLines,
  mainRequests,
  refuses,
  test,
  USER_SETTINGS,
} from './support.ts'

const OK = { verdict: { ok: true } }

describe('prompt, agent and MCP hooks', () => {
  test('a prompt hook sends the main request as its prefix, so that the cache hits', async ({ openDsh }) => {
    const dsh = await openDsh({
      files: {
        [USER_SETTINGS]: hooks({ PreToolUse: { type: 'prompt', prompt: 'HOOK-PROMPT fine?' } }),
        [CODEX_HOOKS]: hooks({ PreModelRequest: capture('watched') }),
      },
      model: [bash('true')],
      hookModel: [OK],
    })
    const { requests } = await dsh.run()
    const [main, judge] = ['main', 'hook'].map((wanted) => requests.find(({ lane }) => lane === wanted)?.body)
    expect(JSON.stringify({ ...judge, messages: judge?.messages.slice(0, -1) })).toBe(JSON.stringify(main))
    expect(dsh.payloads('watched')).toHaveLength(2)
  })

  test('a model that DSH routes is used; a Claude name falls back, told once; fenced JSON counts', async ({
    openDsh,
  }) => {
    const judge = (model: string) => ({ type: 'prompt', prompt: `HOOK-PROMPT ${model}`, model, continueOnBlock: true })
    const fenced = { text: 'Here:\n```json\n{"ok": false, "reason": "FENCED"}\n```' }
    const dsh = await openDsh({
      files: { [USER_SETTINGS]: hooks({ PreToolUse: judge('claude-haiku-4-5'), Stop: judge('deepseek-v4-pro') }) },
      model: [bash('touch made'), bash('true')],
      hookModel: [fenced, OK, OK],
    })
    const { requests, stderr } = await dsh.run()
    expect(requests.filter(({ lane }) => lane === 'hook').map(({ body }) => body)).toMatchObject(
      ['flash', 'flash', 'pro'].map((name) => ({ model: `deepseek-v4-${name}` })),
    )
    expect(stderr.match(/cannot route/g)).toHaveLength(1)
    expect(dsh.exists('project/made')).toBe(false)
  })

  test('an agent hook gets only tools that read, and fires no hooks', async ({ openDsh }) => {
    const others = { PreToolUse: capture('fired'), SubagentStart: capture('fired'), SubagentStop: capture('fired') }
    const dsh = await openDsh({
      files: {
        [USER_SETTINGS]: hooks({ Stop: { type: 'agent', prompt: 'HOOK-PROMPT check' }, ...others }),
        'project/a': 'a',
      },
      hookModel: [call('Read', { file_path: 'a' }), bash('touch made'), OK],
    })
    const { requests, stderr } = await dsh.run()
    const offered = JSON.stringify(requests.find(({ lane }) => lane === 'hook')?.body.tools).match(
      /(?<="function":\{"name":")\w+/g,
    )
    expect(offered?.sort()).toEqual(['glob', 'grep', 'read', 'read_image', 'structured_output'])
    expect([dsh.payloads('fired'), dsh.exists('project/made'), stderr]).toEqual([[], false, ''])
  })

  test("a plugin's MCP server is found by its own name, and a missing service is told without blocking", async ({
    openDsh,
  }) => {
    const mcp = { type: 'mcp_tool', server: 'plugin:kit:probe', tool: 'echo', input: { text: '${tool_input.command}' } }
    const dsh = await openDsh({
      mcp: true,
      files: { [USER_SETTINGS]: hooks({ PreToolUse: [mcp, { ...mcp, server: 'absent' }] }) },
      model: [bash('touch made')],
    })
    const { stderr } = await dsh.run()
    expect(dsh.payloads('mcp')).toEqual([{ name: 'echo', input: { text: 'touch made' } }])
    expect([stderr, dsh.exists('project/made')]).toEqual([expect.stringContaining('no MCP server "absent"'), true])
  })

  test('the hooks of a skill that the model invokes count from then on', async ({ openDsh }) => {
    const skill = `---\nname: careful\ndescription: d\nhooks:\n  PreToolUse:\n    - matcher: Bash\n      hooks: [{type: command, command: "${refuses('CAREFUL')}"}]\n---\nx\n`
    const dsh = await openDsh({
      files: { 'project/.claude/skills/careful/SKILL.md': skill },
      model: [bash('touch before'), call('Skill', { skill: 'careful' }), bash('touch after')],
    })
    await dsh.run()
    expect([dsh.exists('project/before'), dsh.exists('project/after')]).toEqual([true, false])
  })
})

describe('transcripts', () => {
  const copy = (name: string) => `cp "$(jq -r .transcript_path)" {{out}}/${name}`

  test('one is current at each hook, only grows, and is whole after a resume and a compaction', async ({ openDsh }) => {
    const dsh = await openDsh({
      files: { [USER_SETTINGS]: hooks({ PreToolUse: copy('at-call'), Stop: `${copy('at-stop')}` }) },
      model: [bash('true'), { text: 'FIRST-ANSWER' }, { text: 'SECOND-ANSWER' }],
      prompts: ['FIRST', '/compact', 'SECOND'],
    })
    await dsh.run()
    const [early = '', late = ''] = [dsh.read('out/at-call'), dsh.read('out/at-stop')]
    expect(jsonLines(early).at(-1)).toMatchObject({
      type: 'assistant',
      message: { content: [{ type: 'tool_use', name: 'Bash' }] },
    })
    expect(late.startsWith(early)).toBe(true)
    expect(late.match(/"(FIRST|SECOND)(-ANSWER)?"/g)).toEqual([
      '"FIRST"',
      '"FIRST-ANSWER"',
      '"SECOND"',
      '"SECOND-ANSWER"',
    ])
    const lines = jsonLines(late)
    expect(lines.map(({ parentUuid }) => parentUuid)).toEqual([null, ...lines.slice(0, -1).map(({ uuid }) => uuid)])
  })

  test('old ones are removed at start', async ({ openDsh }) => {
    const [old, recent] = ['old', 'recent'].map(
      (name) => `home/.dsh/hookbridge/sessions/${name}/claude-code/${name}.jsonl`,
    ) as [string, string]
    const dsh = await openDsh({ files: { [old]: '{}', [recent]: '{}' } })
    utimesSync(dsh.path(old), 0, 0)
    await dsh.run()
    expect([dsh.exists(old), dsh.exists(recent)]).toEqual([false, true])
  })

  test('nothing is written when no hook is configured', async ({ openDsh }) => {
    const dsh = await openDsh({ model: [bash('true')] })
    const trace = await dsh.run()
    expect([globSync('hookbridge/**', { cwd: dsh.dshHome }), trace.stderr, mainRequests(trace).length]).toEqual([
      [],
      '',
      2,
    ])
  })
})
