import { join } from 'node:path'
import { parseConfig } from '@dsh-hookbridge/runtime'
import type { Dialect } from '@dsh-hookbridge/hook-protocol'
import { ALL_IN_ONE, bridgePackageOf, type Profile } from '../profile/profile.ts'
import { error, type Finding, warning } from './finding.ts'

const runs = ({ mounts }: Profile, dialect: Dialect) =>
  mounts.some(({ parts, config }) => parts.dialect === dialect && parseConfig(config).config.enabled)

/** `inUse` are the dialects that have hooks here. A missing bridge is certain to matter only if no profile has it. */
export function profileFindings(profiles: readonly Profile[], inUse: readonly Dialect[]): Finding[] {
  return profiles.flatMap((profile) => {
    const { name, folder, mounts, rivals, faults } = profile
    const plugin = `dsh plugin --profile ${name}`
    const lacking = inUse.filter((dialect) => !runs(profile, dialect))
    const isNowhere = lacking.some((dialect) => !profiles.some((other) => runs(other, dialect)))
    const wanted = mounts.length > 0 && lacking[0] ? bridgePackageOf(lacking[0].name) : ALL_IN_ONE
    const isOff = profile.hasSwitchedOff || mounts.some(({ parts }) => lacking.includes(parts.dialect))
    // Someone with one bridge may well keep the other program's hooks out on purpose.
    const missing = (isNowhere && lacking.length === inUse.length ? error : warning)(
      'bridge-missing',
      `the profile ${name} runs no ${lacking.map(({ title }) => title).join(' or ')} hooks: the bridge is ${isOff ? 'switched off' : 'not in it'}`,
      isOff
        ? 'Switch it on again in cordis.patch.yml.'
        : `${plugin} add TARBALL, with the tarball of ${wanted} that Hookbridge's scripts/pack writes`,
    )
    return [
      ...faults.map((fault) => ({
        ...fault,
        code: 'profile-config',
        fix: 'Correct it, or check with `dsh --dump-config`.',
      })),
      ...(lacking.length > 0 ? [{ ...missing, file: join(folder, 'package.json') }] : []),
      ...(mounts.length > 0 ? rivals : []).map(({ name: rival, file, line }) => ({
        ...warning(
          'rival-bridge',
          `${rival} is in the profile ${name} too, so hooks run twice, and once without trust`,
          file.endsWith('.yml') && !file.includes('node_modules') ? 'Remove that row.' : `${plugin} remove ${rival}`,
        ),
        file,
        line,
      })),
    ]
  })
}
