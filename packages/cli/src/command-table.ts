import type { Command } from './context.ts'

/** Each option as help shows it, such as `--tool NAME`, with what it does. */
export type Options = Readonly<Record<string, string>>

export interface CommandSpec {
  readonly summary: string
  /** `NAME` is needed, `[NAME]` is not, and `NAME...` is one or more. */
  readonly operand?: string
  readonly options?: Options
  readonly notes?: string
  readonly examples: readonly string[]
  load(): Promise<Command>
}

export const COMMON_OPTIONS: Options = {
  '--cwd DIR': 'Act as if started in this folder',
  '--dialect NAME': 'Only claude-code, or only codex',
  '--profile NAME': "Use the bridges of this DSH profile, with the profile's config",
  '--json': 'Print JSON',
  '--help': 'Show help',
  '--version': 'Show the version',
}

/** What describes an event. A case in a test file has the same keys. */
export const EVENT_OPTIONS: Options = {
  '--tool NAME': "The tool, by Claude Code's or Codex's name (default Bash)",
  '--input JSON': "The tool's input",
  '--result TEXT': 'What the tool printed or returned',
  '--exit-code N': "The shell command's exit code (default 0; on PostToolUseFailure, 1)",
  '--prompt TEXT': "The user's prompt",
  '--message TEXT': "The model's last message, or the text of a notification, task, summary or error",
  '--source NAME': 'How the session starts: startup (default), resume, clear, compact or fork',
  '--trigger NAME': 'manual (default) or auto; on Setup, init (default) or maintenance',
  '--reason TEXT': 'Why the session ends, the turn failed, permission was denied, or the user is notified',
  '--path PATH': 'The file that changed or was loaded, or the new working folder',
  '--model NAME': "The session's model, or the one switched to",
  '--agent TYPE': 'Fire it inside a subagent of this type',
  '--continued': 'A Stop hook has already sent the model back in this turn',
  '--skill FILE': 'Invoke the skill in this SKILL.md first',
}

const DRY_RUN: Options = { '--dry-run': 'Show which hooks would run, and on what payload; run nothing' }

const HISTORY_FILTERS: Options = {
  '--all': 'Runs in every project, not only this one',
  '--event NAME': 'Only this event',
  '--hook ID': 'Only the hook whose id starts so',
  '--session ID': 'Only the session whose id starts so',
  '--status NAME': 'Only ok, allowed, asked, blocked, rewrote, halted, failed or cancelled',
  '--since AGE': 'Only the last 30s, 10m, 2h, 7d and so on',
}

export const COMMANDS: Readonly<Record<string, CommandSpec>> = {
  list: {
    summary: 'Show every hook here, with its file, line and state',
    notes: 'Exits 1 if some of the config could not be read.',
    examples: ['list', 'list --profile web --json'],
    load: async () => (await import('./commands/list.ts')).list,
  },
  doctor: {
    summary: 'Find what will not work, and say how to fix it',
    notes: 'It runs no hook. Exits 1 on errors, and 0 if there are only warnings.',
    examples: ['doctor', 'doctor --profile headless'],
    load: async () => (await import('./commands/doctor.ts')).doctor,
  },
  run: {
    summary: 'Fire one event, and show what each hook does',
    operand: 'EVENT',
    options: { ...EVENT_OPTIONS, ...DRY_RUN },
    notes: 'The hooks really run; the tool does not. Exits 0 once the event is fired, whatever the verdict.',
    examples: [
      `run PreToolUse --tool Bash --input '{"command":"rm -rf /"}'`,
      `run PostToolUse --tool Write --input '{"file_path":"a.ts","content":"x"}'`,
      `run UserPromptSubmit --prompt 'deploy it' --dry-run`,
    ],
    load: async () => (await import('./commands/run.ts')).run,
  },
  test: {
    summary: 'Check a JSON or YAML file of events against the verdicts you expect',
    operand: 'FILE...',
    notes: `The file is a list of cases. Each has an event, the options of \`run\` as keys, and what to expect:

  - event: PreToolUse
    input: { command: rm -rf / }
    expect: { verdict: block, reason: too dangerous }

Verdicts: pass, allow, ask, block, halt. Also to expect: reason, context, input, ran.
Exits 1 if a case fails, and 2 if a file is not valid.`,
    examples: ['test hooks.test.yaml'],
    load: async () => (await import('./commands/test.ts')).test,
  },
  log: {
    summary: 'Show recent runs from real sessions',
    options: { '--follow': 'Keep printing new runs', '--limit N': 'How many to show (default 20)', ...HISTORY_FILTERS },
    examples: ['log --status failed --since 2h', 'log --follow'],
    load: async () => (await import('./commands/log.ts')).log,
  },
  stats: {
    summary: 'Show how often each hook runs, fails and blocks, and how long it takes',
    options: HISTORY_FILTERS,
    examples: ['stats', 'stats --all --since 7d'],
    load: async () => (await import('./commands/stats.ts')).stats,
  },
  replay: {
    summary: "Fire a recorded event at today's hooks",
    operand: '[ID]',
    options: DRY_RUN,
    notes:
      "The id is from `hookbridge log`; with none, the latest. It needs recordPayloads: true in the bridge's config.",
    examples: ['replay', 'replay 7c1e09ab --dry-run'],
    load: async () => (await import('./commands/replay.ts')).replay,
  },
  disable: {
    summary: 'Switch a hook off, without touching its file',
    operand: 'ID',
    notes: 'The id, or the start of one, is from `hookbridge list`.',
    examples: ['disable 3fa9'],
    load: async () => (await import('./commands/disable.ts')).disable,
  },
  enable: {
    summary: 'Undo disable',
    operand: 'ID',
    examples: ['enable 3fa9'],
    load: async () => (await import('./commands/disable.ts')).enable,
  },
  trust: {
    summary: 'Review the hooks that are held, and let them run',
    options: {
      '--yes': 'Do not ask',
      '--dry-run': 'Only show what would be trusted',
      '--skill FILE': 'Include this SKILL.md, from outside the usual folders',
    },
    notes: 'It asks on a terminal. Without one, it trusts what it has printed.',
    examples: ['trust', 'trust --dry-run'],
    load: async () => (await import('./commands/trust.ts')).trust,
  },
  untrust: {
    summary: "Hold this project's hooks again",
    options: { '--user': 'Hold your own Codex hooks instead' },
    examples: ['untrust', 'untrust --user'],
    load: async () => (await import('./commands/trust.ts')).untrust,
  },
}
