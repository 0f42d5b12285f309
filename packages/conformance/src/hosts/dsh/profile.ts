import { existsSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, isAbsolute, join } from 'node:path'
import { probeCommand } from '../../probe.ts'
import type { Workspace } from '../../workspace.ts'
import { DEFAULT_INSTALL, INVARIANT_PLUGIN, type DshOptions, type Row } from './options.ts'

const CONVERSATION_ROW = { id: 'conversation', name: join(import.meta.dirname, 'conversation-plugin.ts') }

function invariantRows(): Row[] {
  const registry = realpathSync(join(DEFAULT_INSTALL, 'node_modules/@deepseek-ai/dsh-invariants/lib/index.js'))
  return [
    { id: 'invariants', name: registry },
    { id: 'hookbridge-invariant', name: INVARIANT_PLUGIN },
  ]
}

function probeRow(workspace: Workspace): Row {
  const config = { serverName: 'probe', transport: 'stdio', ...probeCommand(workspace), failOnStartupError: true }
  return { id: 'probe', name: '@deepseek-ai/dsh-mcp-client', config }
}

/** Puts a package where `dsh plugin add` would. */
function linkPackage(specifier: string, install: string, profileDir: string): void {
  const name = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/')
  const link = join(profileDir, 'node_modules', name)
  mkdirSync(dirname(link), { recursive: true })
  if (!existsSync(link)) symlinkSync(join(install, 'node_modules', name), link)
}

/** Writes the profile's `cordis.patch.yml`, in place of that of any earlier run. */
export function writeProfile(workspace: Workspace, options: DshOptions): void {
  const { plugins = [], extraRows = [], patches = [], profile = 'headless', install = DEFAULT_INSTALL } = options
  const profileDir = join(workspace.dshHome, 'profiles', profile)
  mkdirSync(profileDir, { recursive: true })
  for (const { name } of plugins) if (!isAbsolute(name)) linkPackage(name, install, profileDir)

  const pluginDirs = workspace.setup.plugins?.map((folder) => workspace.path(folder))
  const insert = [
    ...((options.mcp ?? workspace.setup.mcp) ? [probeRow(workspace)] : []),
    ...(options.invariants ? invariantRows() : []),
    ...extraRows,
    ...plugins.map(({ name, config }, index) => ({
      id: `under-test-${index}`,
      name,
      config: { pluginDirs, ...config },
    })),
    ...(options.resume === false || options.args ? [] : [CONVERSATION_ROW]),
  ]
  const patch = [
    { id: 'llm-deepseek', config: { retryPolicy: { mode: 'normal', maxRetries: 0 } } },
    { id: 'llm-pi-ai', disabled: true }, // Unused, and slow to load.
    { id: 'skill-filesystem', config: { customSkillDirs: [join(workspace.project, '.claude/skills')] } },
    { insert },
    ...patches,
  ]
  writeFileSync(join(profileDir, 'cordis.patch.yml'), JSON.stringify(patch, null, 1))
}
