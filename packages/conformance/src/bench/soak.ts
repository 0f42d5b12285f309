// 200 sessions in 20 repositories in one DSH process, twice over: 10,000 hook runs each time.
import { openWorkspace } from '../workspace.ts'
import { commandGroup, table } from './figures.ts'
import { probeDsh } from './inside-dsh.ts'

interface Level {
  heapMB: number
  descriptors: number
}

const [REPOSITORIES, SESSIONS, PROMPTS, HOOKS] = [20, 10, 5, 5]
const EVENTS = ['UserPromptSubmit', 'Stop']

export async function soak(): Promise<void> {
  const names = [...Array(REPOSITORIES).keys()].map((index) => `repository-${index}`)
  const settingsOf = (name: string) => {
    const commands = [...Array(HOOKS).keys()].map(
      (hook) => `read -r payload; printf '%s\\n' "${name} ${hook} $CLAUDE_CODE_SESSION_ID $payload" >> {{out}}/runs`,
    )
    return { hooks: Object.fromEntries(EVENTS.map((event) => [event, [commandGroup(commands)]])) }
  }
  const workspace = await openWorkspace({
    files: Object.fromEntries(names.map((name) => [`${name}/.claude/settings.json`, settingsOf(name)])),
  })
  try {
    const folders = names.map((name) => workspace.path(name))
    const levels = await probeDsh<Record<'warm' | 'first' | 'second', Level>>(workspace, {
      soak: { folders, sessions: SESSIONS, prompts: PROMPTS },
    })
    const runs = (workspace.read('out/runs') ?? '')
      .trim()
      .split('\n')
      .map((line) => {
        const [, name = '', hook, session, json = '{}'] = /^(\S+) (\S+) (\S+) (.*)$/.exec(line) ?? []
        const payload = JSON.parse(json) as Record<string, string | undefined>
        const isOwn =
          payload.cwd === workspace.path(name) &&
          payload.session_id === session &&
          (payload.prompt ?? session)?.startsWith(session ?? '')
        return { key: [session, payload.prompt_id, payload.hook_event_name, hook].join(), isOwn }
      })
    const due = REPOSITORIES * (1 + 2 * SESSIONS) * PROMPTS * HOOKS * EVENTS.length
    const distinct = new Set(runs.map(({ key }) => key)).size
    const faults = {
      lost: due - distinct,
      doubled: runs.length - distinct,
      misplaced: runs.filter(({ isOwn }) => !isOwn).length,
    }

    const row = table(`${runs.length} hook runs: ${JSON.stringify(faults)}`, ['', 'heap, MB', 'descriptors'])
    const { warm, first, second } = levels
    for (const [title, level] of Object.entries({
      'after warming up': warm,
      'after 200 sessions': first,
      'after 200 more': second,
    }))
      row(title, level.heapMB, `${level.descriptors}`)
    if (Object.values(faults).some(Boolean) || second.descriptors > warm.descriptors) process.exitCode = 1
  } finally {
    workspace.close()
  }
}
