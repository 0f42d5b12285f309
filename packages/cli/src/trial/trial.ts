import { randomUUID } from 'node:crypto'
import { rm } from 'node:fs/promises'
import type { HookRun, JsonObject, Verdict } from '@dsh-hookbridge/hook-protocol'
import { type Notice, sceneFor, sessionFolderOf } from '@dsh-hookbridge/runtime'
import type { Context } from '../context.ts'
import { DIALECTS } from '../dialects.ts'
import { type Fault, loadingFaults } from '../faults.ts'
import { invokeSkill, openWorkspace, type Workspace } from '../workspace.ts'
import { executors, NO_HOST } from './executors.ts'
import type { Happening } from './occurrence.ts'
import { type Selection, selectionOf } from './selection.ts'
import { writeTranscripts } from './transcript.ts'

export const VERDICTS = ['pass', 'allow', 'ask', 'block', 'halt'] as const

/** What came of one event. In a dry run there is no verdict. */
export interface Trial extends Selection {
  readonly happening: Happening
  readonly faults: readonly Fault[]
  readonly runs: readonly (HookRun & { readonly late: boolean })[]
  readonly verdict?: {
    /** `pass`: no hook decided anything. */
    readonly name: (typeof VERDICTS)[number]
    readonly reason?: string
    /** The call's input, if it was rewritten. */
    readonly input?: JsonObject
    readonly endsTurn: boolean
    readonly model: readonly string[]
    readonly user: readonly Notice[]
  }
}

export interface TrialOptions {
  readonly dryRun?: boolean
  readonly skill?: string
  /** The tool's name as it was written, in whose dialect a rewrite is given. */
  readonly tool?: string
}

/** Fires an event in a session of its own, so that no state a hook keeps by session is shared with another. */
export async function tryOut(context: Context, given: Happening, options: TrialOptions): Promise<Trial> {
  const happening = { ...given, facts: { ...given.facts, sessionId: randomUUID() } }
  const workspace = await openWorkspace(context, { readOnly: !!options.dryRun, executors })
  try {
    await invokeSkill(workspace, options.skill, context.cwd)
    const selections = await Promise.all(workspace.sets.map((set) => selectionOf(set, happening)))
    const skipped = selections.flatMap((selection) => selection.skipped)
    const matched = selections.flatMap((selection) => selection.matched)
    const plan = { happening, matched, skipped, faults: await loadingFaults(workspace), runs: [] }
    if (options.dryRun) return plan
    const { runs, verdict } = await fire(workspace, happening, context.io.signal)
    return { ...plan, runs, verdict: digest(verdict, runs, workspace, happening, options.tool) }
  } finally {
    for (const { bridge } of workspace.session.sets) {
      await bridge.dispose()
      await rm(sessionFolderOf(bridge.stateDir, happening.facts.sessionId), { recursive: true, force: true })
    }
  }
}

async function fire({ session, sets, notices }: Workspace, { occurrence, facts }: Happening, signal: AbortSignal) {
  const late: HookRun[] = []
  let wake = () => {}
  notices.length = 0
  const verdict = await session.judge(
    occurrence,
    {
      facts,
      signal,
      host: NO_HOST,
      unrecorded: true,
      beforeRuns: ({ bridge }, scene) => writeTranscripts(bridge.dialect, occurrence, scene),
      onLate(run) {
        late.push(run)
        wake()
      },
    },
    sets,
  )
  const waited = verdict.runs.filter(({ result }) => result.status !== 'detached')
  while (waited.length + late.length < verdict.runs.length) await new Promise<void>((resolve) => (wake = resolve))
  return { verdict, runs: [...waited, ...late].map((run) => ({ ...run, late: late.includes(run) })) }
}

function digest(
  { decision, reason, feedback, halt, call, result, context, firstPrompt }: Verdict,
  runs: Trial['runs'],
  { sets: [set], notices }: Workspace,
  { facts }: Happening,
  tool: string | undefined,
): Trial['verdict'] {
  const dialect =
    DIALECTS.find(({ toolSubjects }) => toolSubjects.some(({ names }) => names[0] === tool)) ?? DIALECTS[0]
  const rewritten = call && set && dialect?.payload('PreToolUse', { kind: 'tool-before', call }, sceneFor(set, facts))
  const contexts = [...context, ...runs.flatMap(({ late, outcome }) => (late && outcome.context) || [])]
  const told = [decision === 'deny' ? feedback : undefined, result?.text, firstPrompt]
  return {
    name: decision === 'deny' ? 'block' : halt === undefined ? (decision ?? 'pass') : 'halt',
    reason: decision === 'deny' ? reason : (halt ?? reason),
    input: rewritten?.tool_input as JsonObject | undefined,
    endsTurn: halt !== undefined,
    model: [...told.flatMap((text) => text ?? []), ...contexts.map(({ text }) => text)],
    user: notices,
  }
}
