import { describeHandler, type Hook } from '@dsh-hookbridge/hook-protocol'
import { type HookSet, type Listed, scriptsOf } from '@dsh-hookbridge/runtime'
import { type Finding, warning } from './finding.ts'
import { launcherAfterTrust, onHook } from './hooks.ts'
import { reachOf } from './reach.ts'

/** Equal for one hook as each dialect spells it: the same script, or its copy in the other's folder, with the same arguments. */
function identityOf(hook: Hook, set: HookSet, launch: ReturnType<typeof launcherAfterTrust>): string {
  const text = describeHandler(hook.handler)
  const scripts = scriptsOf(launch(hook), set.place).scripts.map(({ path }) => path.replace(/\.(claude|codex)\b/, ''))
  const rest = scripts.length > 0 ? text.replace(/^.*\/\S*/s, '').replace(/--(claude|codex)\S*/, '') : text
  return JSON.stringify([hook.event, scripts, rest.trim()])
}

/** Hooks that are set up in two dialects. At home each program runs its own; here both run. */
export async function twinFindings(listings: ReadonlyMap<HookSet, readonly Listed[]>): Promise<Finding[]> {
  const live = [...listings].map(([set, listed]) => ({
    set,
    hooks: listed.flatMap(({ hook, state }) => (state === 'active' || state === 'held' ? hook : [])),
  }))
  if (live.filter(({ hooks }) => hooks.length > 0).length < 2) return []
  const seen = new Map<string, { hook: Hook; set: HookSet }[]>()
  const findings: Finding[] = []
  for (const { set, hooks } of live) {
    const launch = launcherAfterTrust(set)
    for (const hook of hooks) {
      const identity = identityOf(hook, set, launch)
      const alike = seen.get(identity) ?? []
      for (const other of alike.filter((each) => each.set !== set)) {
        if (!(await overlap({ hook, set }, other))) continue
        const message = `the same ${hook.event} hook is in ${other.hook.origin.file}, so it runs twice`
        findings.push(onHook(hook, warning('both-dialects', message, `hookbridge disable ${hook.id}`)))
        break
      }
      seen.set(identity, [...alike, { hook, set }])
    }
  }
  return findings
}

async function overlap(...pair: { hook: Hook; set: HookSet }[]): Promise<boolean> {
  const [a, b] = await Promise.all(pair.map(({ hook, set }) => reachOf(hook, set.bridge.dialect)))
  if (!a?.matched?.length || !b?.matched?.length) return pair[0]?.hook.matcher === pair[1]?.hook.matcher || !a?.matched
  return a.matched.some((name) => b.matched?.includes(name))
}
