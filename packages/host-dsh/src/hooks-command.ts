import { lookUp, messageOf } from '@dsh-hookbridge/hook-protocol'
import {
  briefHookName,
  diagnosticText,
  hookName,
  inert,
  listingOf,
  listingText,
  plural,
  readHistory,
  type RunRecord,
  runText,
  shortPath,
  stateDirOf,
  statusOf,
} from '@dsh-hookbridge/runtime'
import type { Actor } from './actor.ts'
import type { Actors } from './actors.ts'
import type { CommandCall } from './dsh.ts'
import { codeBlock, rowText } from './user-channel.ts'
import { stageOf } from './stage.ts'

const RECENT_RUNS = 20

/** Gives a headline, then the lines that show when the row is opened. */
type Subcommand = (actor: Actor, argument: string, signal: AbortSignal) => Promise<string[]>

/** "2 active, 1 held" */
const tally = (words: readonly string[]) =>
  [...Map.groupBy(words, (word) => word)].map(([word, all]) => `${all.length} ${word}`).join(', ')

async function list({ hooks, folders }: Actor, done = ''): Promise<string[]> {
  const rows = await listingOf(hooks.sets)
  const faults = hooks.sets.flatMap(({ lineup }) => lineup.diagnostics.map(diagnosticText))
  const summary =
    rows.length > 0
      ? `${plural(rows.length, 'hook')}: ${tally(rows.map(({ state }) => state))}`
      : 'No hooks are set up for this folder'
  return [
    `${done}${summary}${faults.length > 0 ? `; ${plural(faults.length, 'problem')} in the settings` : ''}`,
    ...faults,
    listingText(rows, (file) => shortPath(file, folders)),
    `More: /hooks ${USAGE}`,
  ].filter(Boolean)
}

const toggle =
  (disabled: boolean): Subcommand =>
  async ({ hooks }, id) => {
    if (!id) throw new Error('Give the id of a hook. /hooks lists them.')
    const hook = await hooks.setDisabled(id, disabled)
    return [`${disabled ? 'Disabled' : 'Enabled'} ${briefHookName(hook)} (${hook.id})`, hookName(hook)]
  }

const SUBCOMMANDS: Record<string, Subcommand> = {
  list: (actor) => list(actor),
  async log({ hooks, conversation }) {
    await Promise.all(hooks.sets.map(({ bridge }) => bridge.history.flush()))
    const runs: RunRecord[] = []
    for await (const record of readHistory(stateDirOf(process.env))) {
      if (record.session === conversation.id && runs.push(record) === RECENT_RUNS) break
    }
    if (runs.length === 0) return ['No hook has run in this session.']
    const statuses = tally(runs.map(({ status }) => status))
    return [`The last ${plural(runs.length, 'run')}, newest first: ${statuses}`, ...runs.map(runText)]
  },
  async trust(actor, _argument, signal) {
    await actor.hooks.reload()
    if (actor.hooks.reviews.length === 0) return ['Nothing here is waiting for trust.']
    await actor.conversation.trust.ask(signal, true)
    return list(actor)
  },
  async untrust(actor) {
    await actor.hooks.untrust('project')
    return list(actor, 'This project is no longer trusted. ')
  },
  disable: toggle(true),
  enable: toggle(false),
  async reload(actor) {
    await actor.hooks.reload()
    return list(actor, 'Reloaded. ')
  },
  async setup(actor, argument, signal) {
    if (!['', 'init', 'maintenance'].includes(argument)) throw new Error('Setup is run for init or for maintenance.')
    await actor.conversation.trust.ask(signal)
    const { runs } = await actor.announce(
      { kind: 'setup', trigger: argument === 'maintenance' ? argument : 'init' },
      signal,
    )
    if (runs.length === 0) return ['No Setup hook is in force here.']
    return [
      `Ran ${plural(runs.length, 'Setup hook')}: ${tally(runs.map(statusOf))}`,
      ...runs.map((run) => `${statusOf(run)}: ${hookName(run.hook)}`),
    ]
  },
}

const USAGE = 'log | trust | untrust | disable ID | enable ID | reload | setup'

async function run(actor: Actor, { rawInput, signal }: CommandCall) {
  const [name = 'list', argument = ''] = rawInput.split(/\s+/).filter(Boolean)
  const subcommand = lookUp(SUBCOMMANDS, name)
  try {
    if (!subcommand) throw new Error(`Usage: /hooks [${USAGE}]`)
    actor.conversation.user.open()
    await actor.conversation.loading
    await actor.hooks.refresh(stageOf(actor, signal))
    return { kind: 'success', lines: await subcommand(actor, argument, signal) }
  } catch (error) {
    return { kind: 'error', lines: [messageOf(error)] }
  }
}

export function hooksCommand(actors: Actors) {
  return {
    name: 'hooks',
    description: 'List, trust, disable and inspect your Claude Code and Codex hooks',
    // With arguments allowed, the composer takes the first Enter only as choosing the command.
    input: { hint: `Enter to list, or ${USAGE}` },
    async handler(call: CommandCall) {
      const actor = actors.of(call.agent)
      if (!actor) return { kind: 'error', text: 'Hooks do not run for this agent.' }
      const { kind, lines } = await run(actor, call)
      const [headline = '', ...details] = lines.map((line) => inert(actor.hooks.notifier.redacted(line)))
      // Until a session's first turn the web app draws no rows, but it does draw a question.
      if (actor.tracker.lastTurn === 0) {
        const detail = details.length > 0 ? { detail: codeBlock(details) } : {}
        void actor.conversation.user.confirm({
          header: 'Hooks',
          question: headline,
          ...detail,
          options: [{ label: 'Close' }],
        })
      }
      return { kind, text: rowText(headline, details.join('\n')) }
    },
  }
}
