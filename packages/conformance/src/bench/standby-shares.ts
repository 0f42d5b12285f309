// Which way of waiting each command in a folder of hook configs would take. None of the commands is run.
import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { standbyPathOf } from '@dsh-hookbridge/executor-command'
import { startedBy } from '@dsh-hookbridge/shell-words'
import { openWorkspace } from '../workspace.ts'
import { table } from './figures.ts'
import { pathFor } from './workloads.ts'

type Command = { command: string; args?: string[] }

/** The configs come without their scripts, so each gets an empty one with the first line that its name suggests. */
const SHEBANGS: [RegExp, string][] = [
  [/\.[cm]?js$/, '#!/usr/bin/env node\n'],
  [/\.py$/, '#!/usr/bin/env python3\n'],
  [/\.sh$/, '#!/usr/bin/env bash\n'],
  [/$/, '#!/bin/sh\n'],
]

function commandsIn(value: unknown): Command[] {
  if (typeof value !== 'object' || value === null) return []
  return 'command' in value && typeof value.command === 'string'
    ? [value as Command]
    : Object.values(value).flatMap(commandsIn)
}

export async function standbyShares(folder: string): Promise<void> {
  const commands = globSync(join(folder, '**/*.json')).flatMap((file) =>
    commandsIn(JSON.parse(readFileSync(file, 'utf8'))),
  )
  const workspace = await openWorkspace()
  const { project: cwd, root } = workspace
  const env = {
    ...workspace.env,
    PATH: pathFor({ PreToolUse: [], needsNewNode: true }),
    CLAUDE_PROJECT_DIR: cwd,
    CLAUDE_PLUGIN_ROOT: cwd,
    PLUGIN_ROOT: cwd,
  }
  const paths: string[] = []
  for (const { command, args } of commands) {
    const handler = { type: 'command', command, args: args?.map((arg) => arg.replace(/\$\{\w+\}/g, cwd)) } as const
    for (const { path } of startedBy(handler, { cwd, env }).scripts.filter((script) =>
      script.path.startsWith(`${root}/`),
    )) {
      try {
        workspace.write({ [path]: SHEBANGS.find(([name]) => name.test(path))?.[1] ?? '' })
      } catch {
        // Another config has a folder of this name.
      }
    }
    paths.push(
      await standbyPathOf({
        handler,
        cwd,
        env,
        process: { shell: 'sh', termGraceMs: 0, firstLineDetaches: false, backgroundAtOnce: 1 },
      }),
    )
  }
  workspace.close()
  const row = table(`where ${paths.length} commands wait`, ['', 'commands', '%'])
  for (const [path, all] of Map.groupBy(paths, (each) => each))
    row(path, `${all.length}`, (100 * all.length) / paths.length)
}
