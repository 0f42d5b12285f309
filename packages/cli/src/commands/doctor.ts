import { plural } from '@dsh-hookbridge/runtime'
import type { Command, Context } from '../context.ts'
import { fileFindings } from '../doctor/files.ts'
import { error, type Finding } from '../doctor/finding.ts'
import { hookFindings } from '../doctor/hooks.ts'
import { profileFindings } from '../doctor/profiles.ts'
import { twinFindings } from '../doctor/twins.ts'
import { hasErrors, located, storeFaults } from '../faults.ts'
import { locationWriter } from '../location.ts'
import { profileNames, readProfile } from '../profile/profile.ts'
import { EXIT } from '../usage.ts'
import { openWorkspace, type Workspace } from '../workspace.ts'

export const doctor: Command = async (context) => {
  const { out, flags } = context
  const workspace = await openWorkspace(context, { readOnly: true })
  const listings = new Map(workspace.sets.map((set) => [set, set.list()]))
  const found = await profileChecks(workspace, context)
  for (const fault of storeFaults(workspace.sets))
    found.push(error('trust-store', fault, 'Update Hookbridge, or remove that file and run `hookbridge trust`.'))
  for (const [set, listed] of listings) found.push(...(await fileFindings(set)), ...(await hookFindings(set, listed)))
  found.push(...(await twinFindings(listings)))

  const distinct = new Map(found.map((finding) => [JSON.stringify(finding), finding]))
  const findings: Finding[] = []
  for (const ofFile of Map.groupBy(distinct.values(), ({ file }) => file).values()) {
    const placed = []
    for (const finding of ofFile) placed.push(await located(finding))
    findings.push(...placed.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)))
  }
  const hooks = [...listings.values()].flat().length
  const errors = findings.filter(({ severity }) => severity === 'error').length
  const counts = { hooks, errors, warnings: findings.length - errors }
  if (flags.has('json')) out.json({ ...counts, findings })
  else out.print([...findingLines(findings, context), summary(counts, context)])
  return hasErrors(findings) ? EXIT.failed : EXIT.ok
}

async function profileChecks(workspace: Workspace, context: Context): Promise<Finding[]> {
  const { env } = context.io
  const { profile } = workspace
  const profiles = profile ? [profile] : await Promise.all(profileNames(env).map((name) => readProfile(name, env)))
  // A profile hides the hooks of a bridge that it lacks.
  const withoutProfile = { ...context, values: { ...context.values, profile: undefined } }
  const seesAll = !profile || workspace.session.sets.length > 1
  const { sets } = seesAll ? workspace : await openWorkspace(withoutProfile, { readOnly: true })
  const inUse = sets.filter(({ lineup }) => lineup.declared.some(({ hooks }) => hooks.length > 0))
  const checked = inUse.length === 0 && profile?.mounts.length === 0 ? sets : inUse
  return profileFindings(
    profiles,
    checked.map(({ bridge }) => bridge.dialect),
  )
}

function findingLines(findings: readonly Finding[], context: Context): string[] {
  const { out } = context
  const where = locationWriter(context)
  return findings.flatMap((finding) => {
    const { severity, message, fix } = finding
    const label = out.paint(severity === 'error' ? 'red' : 'yellow', `${severity}:`)
    const place = finding.file ? `${out.paint('bold', out.text(where(finding)))}: ` : ''
    return [`${place}${label} ${out.text(message, 1000)}`, `  ${out.paint('dim', 'fix:')} ${out.text(fix, 1000)}`, '']
  })
}

function summary({ hooks, errors, warnings }: Record<'hooks' | 'errors' | 'warnings', number>, { out, cwd }: Context) {
  if (errors + warnings > 0)
    return `${plural(hooks, 'hook')}: ${plural(errors, 'error')}, ${plural(warnings, 'warning')}.`
  if (hooks > 0) return `${plural(hooks, 'hook')}: nothing wrong. \`hookbridge run EVENT\` tries them.`
  return `No hooks in ${out.text(cwd)}. They go in .claude/settings.json or .codex/hooks.json, here or in your home folder.`
}
