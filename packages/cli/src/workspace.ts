import { resolve } from 'node:path'
import type { Place } from '@dsh-hookbridge/hook-protocol'
import {
  Bridge,
  type BridgeParts,
  HookSession,
  type HookSet,
  type Notice,
  parseConfig,
  readPlainFile,
} from '@dsh-hookbridge/runtime'
import type { Context } from './context.ts'
import { ALL_PARTS, DIALECTS } from './dialects.ts'
import type { Mount, Profile } from './profile/profile.ts'
import { oneOf, UsageError } from './usage.ts'

/** The hooks that a session in this folder would have. */
export interface Workspace {
  readonly session: HookSession
  /** Those of the session's sets that `--dialect` leaves. */
  readonly sets: readonly HookSet[]
  readonly profile?: Profile
  /** What the user would be told, as it comes. Faults of the config are not in it. */
  readonly notices: Notice[]
}

export interface WorkspaceOptions {
  readonly readOnly: boolean
  readonly executors?: BridgeParts['executors']
}

export function chosenDialects({ values }: Context): string[] {
  const names = DIALECTS.map(({ name }) => name)
  return values.dialect === undefined ? names : [oneOf('dialect', values.dialect, names)]
}

async function chosenProfile({ values, io }: Context): Promise<Profile | undefined> {
  if (values.profile === undefined) return undefined
  return (await import('./profile/profile.ts')).namedProfile(values.profile, io.env)
}

const mountsOf = (profile: Profile | undefined): readonly Mount[] =>
  profile?.mounts ?? ALL_PARTS.map((parts) => ({ parts, config: {} }))

export async function openWorkspace(context: Context, { readOnly, executors }: WorkspaceOptions): Promise<Workspace> {
  const { io, cwd, out, err } = context
  const dialects = chosenDialects(context)
  const profile = await chosenProfile(context)
  const bridges = mountsOf(profile).map(
    ({ parts, config }) => new Bridge(executors ? { ...parts, executors } : parts, config, io.env, cwd),
  )
  const notices: Notice[] = []
  const session = new HookSession({ cwd, readOnly, tell: (notice) => notices.push(notice) })
  // Every bridge is loaded whatever `--dialect` says, since they settle among them who owns a plugin folder.
  await session.use(bridges)
  const told = notices.splice(0)
  if (session.sets.length < bridges.filter(({ config }) => config.enabled).length)
    throw new Error(told.map(({ text }) => text).join('\n'))
  for (const { lineup } of session.sets) for (const output of [out, err]) output.hideSecretsOf(lineup.env)
  const sets = session.sets.filter(({ bridge }) => dialects.includes(bridge.dialect.name))
  return { session, sets, profile, notices }
}

export async function invokeSkill({ session }: Workspace, file: string | undefined, from: string): Promise<void> {
  if (file === undefined) return
  const path = resolve(from, file)
  if (readPlainFile(path) === undefined) throw new UsageError(`The skill ${path} is not a file that can be read.`)
  await session.invokeSkill(path)
}

/** Where each dialect takes a session in this folder to stand. No hook is read. */
export async function placesOf(context: Context): Promise<Place[]> {
  const { cwd, io } = context
  const mounts = mountsOf(await chosenProfile(context))
  return (mounts.length > 0 ? mounts : mountsOf(undefined)).map(({ parts: { source }, config }) =>
    source.locate(cwd, { ...parseConfig(config, source.configKeys).config, env: io.env }),
  )
}

export async function foldersOf(context: Context): Promise<Pick<Place, 'cwd' | 'homeDir'>> {
  return (await placesOf(context))[0] ?? { cwd: context.cwd, homeDir: context.cwd }
}
