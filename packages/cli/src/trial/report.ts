import { describeHandler, type Hook, type JsonObject } from '@dsh-hookbridge/hook-protocol'
import { callText, plural, statusOf } from '@dsh-hookbridge/runtime'
import type { Context } from '../context.ts'
import { warnOf } from '../faults.ts'
import { STATUS_STYLES, summaryOf } from '../hook-summary.ts'
import { lineNear, locationWriter } from '../location.ts'
import type { Output, Style } from '../output.ts'
import { table } from '../table.ts'
import type { Trial } from './trial.ts'

const LONGEST_SHOWN = 2000
const LABEL_WIDTH = 9

const VERDICT_LINES: Record<NonNullable<Trial['verdict']>['name'], [Style, string]> = {
  pass: ['green', 'no hook decided anything'],
  allow: ['green', 'approved without asking'],
  ask: ['yellow', 'the user is asked'],
  block: ['red', 'blocked'],
  halt: ['red', 'the turn ends'],
}

export function trialJson({ happening, matched, runs, skipped, verdict, faults }: Trial) {
  const ran = runs.map((run) => ({
    ...summaryOf(run.hook),
    status: statusOf(run),
    async: run.late || undefined,
    ms: Math.round(run.durationMs),
    payload: run.payload,
    ...(run.result.status === 'exited' && { exitCode: run.result.code, stdout: run.result.stdout }),
    stderr: 'stderr' in run.result ? run.result.stderr : undefined,
    problem: run.outcome.problem,
  }))
  const { name, ...effects } = verdict ?? {}
  return {
    event: happening.event,
    dryRun: !verdict,
    verdict: name,
    ...effects,
    hooks: verdict ? ran : matched.map(({ hook, payload }) => ({ ...summaryOf(hook), payload })),
    skipped: skipped.map(({ hook, ...reason }) => ({ ...summaryOf(hook), ...reason })),
    faults,
  }
}

export async function printTrial(trial: Trial, context: Context, extra: JsonObject = {}): Promise<void> {
  const { out, flags } = context
  if (flags.has('json')) out.json({ ...trialJson(trial), ...extra })
  else {
    const { event, occurrence } = trial.happening
    const title = out.paint('bold', event) + ('call' in occurrence ? ` ${out.text(callText(occurrence.call))}` : '')
    out.print([
      title,
      ...(await hookLines(trial, context)),
      ...(await skipLines(trial, out)),
      ...verdictLines(trial, out),
    ])
  }
  warnOf(trial.faults, context)
}

function field(out: Output, label: string, text: string | undefined): string[] {
  if (!text?.trim()) return []
  return [
    `  ${out.paint('dim', label.padEnd(LABEL_WIDTH))}${out.block(text, ' '.repeat(LABEL_WIDTH + 2), LONGEST_SHOWN)}`,
  ]
}

async function hookLines({ verdict, runs, matched }: Trial, context: Context): Promise<string[]> {
  const { out } = context
  const where = locationWriter(context)
  let lastPayload: JsonObject | undefined
  async function head(status: string, hook: Hook, payload: JsonObject): Promise<string[]> {
    const { file } = hook.origin
    const shown = payload === lastPayload ? 'as above' : out.jsonText(payload)
    lastPayload = payload
    return [
      '',
      `${status}  ${hook.id}  ${out.text(describeHandler(hook.handler), 160)}`,
      ...field(out, 'from', out.text(`${where({ file, line: await lineNear(file, hook.path) })} (${hook.dialect})`)),
      ...field(out, 'payload', shown === '{}' ? '' : shown),
    ]
  }

  const lines: string[] = []
  for (const { hook, payload } of verdict ? [] : matched)
    lines.push(...(await head(out.paint('cyan', 'would run'), hook, payload)))
  for (const run of runs) {
    const { hook, payload, result, outcome, durationMs, late } = run
    const ending = result.status === 'exited' ? `exit ${result.code}, ` : ''
    lines.push(
      ...(await head(out.paint(STATUS_STYLES[statusOf(run)], statusOf(run)), hook, payload)),
      ...field(out, 'result', `${ending}${Math.round(durationMs)} ms${late ? ', in the background' : ''}`),
      ...field(out, 'stdout', 'stdout' in result ? result.stdout : ''),
      ...field(out, 'stderr', 'stderr' in result ? result.stderr : ''),
      ...field(out, 'problem', outcome.problem && `The hook ${outcome.problem}`),
    )
  }
  return lines
}

async function skipLines({ skipped, matched, happening }: Trial, out: Output): Promise<string[]> {
  if (skipped.length === 0) return matched.length > 0 ? [] : ['', `There is no ${happening.event} hook here.`]
  const rows = skipped.map(({ hook, cause, why }) => [
    '',
    hook.id,
    out.text(describeHandler(hook.handler), 40),
    `${out.paint(cause === 'held' ? 'yellow' : 'dim', `${cause}:`)} ${out.text(why)}`,
  ])
  const advice = skipped.some(({ cause }) => cause === 'held') ? ['`hookbridge trust` reviews what is held.'] : []
  return ['', out.paint('bold', 'Not run'), ...(await table(rows)), ...advice]
}

function verdictLines({ verdict, matched }: Trial, out: Output): string[] {
  if (!verdict) return ['', `Dry run: ${plural(matched.length, 'hook')} would run.`]
  const { name, reason, input, endsTurn, model, user } = verdict
  const [style, meaning] = VERDICT_LINES[name]
  const gloss = name === 'block' ? (endsTurn ? ' (and the turn ends)' : '') : ` (${meaning})`
  const seenBy = (label: string, texts: readonly string[]) =>
    texts.length > 0 ? texts.flatMap((text) => field(out, label, text)) : field(out, label, '(sees nothing from hooks)')
  return [
    '',
    `${out.paint('bold', 'Verdict:')} ${out.paint(style, name)}${gloss}`,
    ...field(out, 'reason', reason),
    ...field(out, 'rewrite', input && out.jsonText(input)),
    ...seenBy('model', model),
    ...seenBy(
      'user',
      user.map(({ text }) => text),
    ),
  ]
}
