import { type Dialect, type Hook } from '@dsh-hookbridge/hook-protocol'
import { type HookSet, launcherOf, type Listed, plural } from '@dsh-hookbridge/runtime'
import { commandFindings } from './commands.ts'
import { fieldFindings, timeoutFindings } from './fields.ts'
import { error, type Finding, warning } from './finding.ts'
import { conditionFindings, matcherFindings } from './matchers.ts'

const TRUST_IT = 'Review it with `hookbridge trust`.'

/** Places a finding, whose own path is from the handler. */
export const onHook = ({ id, origin, path }: Hook, finding: Finding): Finding => ({
  ...finding,
  hook: id,
  file: origin.file,
  path: [...path, ...(finding.path ?? [])],
})

/** How hooks will start once all is trusted, so that one visit finds every fault. */
export function launcherAfterTrust({ bridge, place, lineup }: HookSet) {
  return launcherOf(bridge, place, bridge.source.combine(lineup.declared).env)
}

export async function hookFindings(set: HookSet, listed: readonly Listed[]): Promise<Finding[]> {
  const { dialect, config } = set.bridge
  const launch = launcherAfterTrust(set)
  const isPosix = config.shellDialect === 'posix' || (config.shellDialect === 'auto' && process.platform !== 'win32')
  const findings = idleFindings(set, listed)
  const groups = new Set<string>()
  for (const { hook, state } of listed) {
    if (state === 'disabled' || state === 'duplicate') continue
    const group = hook.path.slice(0, -2)
    const groupKey = JSON.stringify([hook.origin.file, group])
    for (const finding of groups.has(groupKey) ? [] : await matcherFindings(hook, dialect))
      findings.push({ ...onHook(hook, finding), path: [...group, 'matcher'] })
    groups.add(groupKey)
    const own = hook.unsupported
      ? [unsupported(hook, dialect)]
      : [
          ...conditionFindings(hook, dialect),
          ...fieldFindings(hook, dialect),
          ...timeoutFindings(hook),
          ...(isPosix ? commandFindings(hook, launch(hook), set.place, dialect.process.shell === 'sh') : []),
        ]
    findings.push(...own.map((finding) => onHook(hook, finding)))
  }
  return findings
}

function unsupported({ event, unsupported: why = '' }: Hook, { events, title }: Dialect): Finding {
  const spec = events[event]
  if (!spec) return warning('no-carrier', why, `Use another event, or keep it for ${title} alone.`)
  return error('handler-unsupported', why, `Use one of these types: ${spec.handlerTypes.join(', ')}.`)
}

/** One finding for all the hooks of a file that are held or off for the same reason. */
function idleFindings({ lineup, bridge }: HookSet, listed: readonly Listed[]): Finding[] {
  const idle = listed.filter(({ state }) => state === 'held' || state === 'disabled')
  const findings = [...Map.groupBy(idle, ({ hook, why }) => `${hook.origin.file}\0${why}`).values()].flatMap(
    (alike) => {
      const [{ hook, state, why }] = alike as [Listed]
      const count = plural(alike.length, 'hook')
      const refused = bridge.config.trust === 'user' && hook.origin.scope === 'project'
      const undo = alike.map((each) => `hookbridge enable ${each.hook.id}`).join('; ')
      return onHook(
        hook,
        state === 'held'
          ? warning('held', `${count} held: ${why}`, refused ? 'Set trust to "ask" in the profile.' : TRUST_IT)
          : warning('switched-off', `${count} switched off: ${why}`, hook.switchedOff ? 'Change that setting.' : undo),
      )
    },
  )
  const pending = lineup.admission.reviews.filter(({ added, files }) => added.length + files.length === 0)
  return [
    ...findings,
    ...pending.map(({ settings, removed }) => ({
      ...warning('held', 'a change to this file does not count until it is trusted', TRUST_IT),
      file: settings[0]?.file ?? removed[0]?.origin.file,
    })),
  ]
}
