import { lookUp, messageOf } from '@dsh-hookbridge/hook-protocol'
import {
  diagnosticText,
  hookName,
  inert,
  listingOf,
  listingText,
  plural,
  readHistory,
  runText,
  stateDirOf,
  statusOf,
} from '@dsh-hookbridge/runtime'
import type { Actor } from './actor.ts'
import type { Actors } from './actors.ts'
import type { CommandCall } from './dsh.ts'

const RECENT_RUNS = 20

type Subcommand = (actor: Actor, argument: string, signal: AbortSignal) => Promise<string>

async function list({ hooks }: Actor): Promise<string> {
  const rows = await listingOf(hooks.sets)
  const counts = [...Map.groupBy(rows, ({ state }) => state)].map(([state, ofState]) => `${ofState.length} ${state}`)
  const faults = hooks.sets.flatMap(({ lineup }) => lineup.diagnostics.map(diagnosticText))
  const summary =
    rows.length > 0 ? `${plural(rows.length, 'hook')}: ${counts.join(', ')}` : 'No hooks are set up for this folder.'
  return [summary, listingText(rows), ...faults, `More: /hooks ${USAGE}`].filter(Boolean).join('\n')
}

const toggle =
  (disabled: boolean): Subcommand =>
  async ({ hooks }, id) =>
    `${disabled ? 'Disabled' : 'Enabled'} ${hookName(await hooks.setDisabled(id, disabled))}`

const SUBCOMMANDS: Record<string, Subcommand> = {
  list,
  async log({ hooks, conversation }) {
    await Promise.all(hooks.sets.map(({ bridge }) => bridge.history.flush()))
    const lines: string[] = []
    for await (const record of readHistory(stateDirOf(process.env))) {
      if (record.session === conversation.id && lines.unshift(runText(record)) === RECENT_RUNS) break
    }
    return lines.length > 0
      ? `The last ${plural(lines.length, 'run')} of this session\n${lines.join('\n')}`
      : 'No hook has run in this session.'
  },
  async trust(actor, _argument, signal) {
    await actor.hooks.reload()
    if (actor.hooks.reviews.length === 0) return 'Nothing here is waiting for trust.'
    await actor.conversation.trust.ask(signal, true)
    return list(actor)
  },
  async untrust(actor) {
    await actor.hooks.untrust('project')
    return list(actor)
  },
  disable: toggle(true),
  enable: toggle(false),
  async reload(actor) {
    await actor.hooks.reload()
    return list(actor)
  },
  async setup(actor, argument, signal) {
    if (!['', 'init', 'maintenance'].includes(argument)) throw new Error('Setup is run for init or for maintenance.')
    await actor.conversation.trust.ask(signal)
    const { runs } = await actor.announce(
      { kind: 'setup', trigger: argument === 'maintenance' ? argument : 'init' },
      signal,
    )
    return [
      `Ran ${plural(runs.length, 'Setup hook')}`,
      ...runs.map((run) => `${statusOf(run)}: ${hookName(run.hook)}`),
    ].join('\n')
  },
}

const USAGE = 'log | trust | untrust | disable ID | enable ID | reload | setup [maintenance]'

export function hooksCommand(actors: Actors) {
  return {
    name: 'hooks',
    description: 'List, trust, disable and inspect your Claude Code and Codex hooks',
    input: { hint: USAGE },
    async handler({ agent, rawInput, signal }: CommandCall) {
      const [name = 'list', argument = ''] = rawInput.split(/\s+/).filter(Boolean)
      const actor = actors.of(agent)
      const subcommand = lookUp(SUBCOMMANDS, name)
      if (!actor || !subcommand) return { kind: 'error', text: `Usage: /hooks [${USAGE}]` }
      const safe = (text: string) => inert(actor.hooks.notifier.redacted(text))
      try {
        actor.conversation.user.open()
        await actor.conversation.loading
        await actor.hooks.refresh(actor.stage(signal))
        return { kind: 'success', text: safe(await subcommand(actor, argument, signal)) }
      } catch (error) {
        return { kind: 'error', text: safe(messageOf(error)) }
      }
    },
  }
}
