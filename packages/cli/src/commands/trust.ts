import { type HookSet, plural, type Review, reviewLines, reviewTitle } from '@dsh-hookbridge/runtime'
import type { Command, Context } from '../context.ts'
import { loadingFaults, storeFaults, warnOf } from '../faults.ts'
import type { Output, Style } from '../output.ts'
import { EXIT } from '../usage.ts'
import { invokeSkill, openWorkspace, type Workspace } from '../workspace.ts'

const MARKS: Record<string, Style> = { '+': 'green', '-': 'red', '~': 'yellow' }
/** Something that keeps rewriting a hook's files would otherwise bring a new review for ever. */
const MOST_REVIEWS = 100

export const trust: Command = async (context) => {
  const { out, err, flags, io } = context
  const looksOnly = flags.has('dry-run')
  // A first look stores nothing, so that a damaged store is found before anything is written beside it.
  const looked = await openSound(context, true)
  const workspace = looksOnly ? looked : await openSound(context, false)
  const asks = !looksOnly && !flags.has('yes') && !!(io.stdout.isTTY || io.stderr.isTTY) && !!io.stdin.isTTY
  const screen = flags.has('json') ? asks && err : asks && !io.stdout.isTTY ? err : out
  const answers = new Map<string, ReturnType<typeof shownOf> & { trusted: boolean }>()
  const open = () => workspace.session.reviews.filter(({ set }) => workspace.sets.includes(set))

  for (let next; (next = open().find(({ review }) => !answers.has(review.key))) && answers.size < MOST_REVIEWS;) {
    const shown = shownOf(next.review, next.set)
    if (screen) show(shown, screen)
    const trusted = !looksOnly && (!asks || (await agrees(context)))
    answers.set(next.review.key, { ...shown, trusted })
    if (!trusted) continue
    await next.review.approve()
    await workspace.session.reload()
  }

  const reviews = [...answers.values()]
  const left = open().length
  if (flags.has('json')) out.json({ reviews, ...countsOf(workspace) })
  else out.print(`${verdictOn(reviews.length, left, looksOnly)} ${standing(workspace)}`)
  warnOf(await loadingFaults(workspace), context)
  return left > 0 && !looksOnly ? EXIT.failed : EXIT.ok
}

export const untrust: Command = async (context) => {
  const { out, flags } = context
  const workspace = await openSound(context, true)
  const whose = flags.has('user') ? 'user' : 'project'
  const checkout = workspace.session.sets[0]?.place.mainCheckout ?? ''
  await workspace.session.untrust(whose)
  const what = whose === 'user' ? 'Your own Codex hooks' : `The hooks of ${out.text(checkout)}`
  if (flags.has('json')) out.json({ untrusted: whose, ...countsOf(workspace) })
  else out.print(`${what} are no longer trusted. ${standing(workspace)}`)
  return EXIT.ok
}

async function openSound(context: Context, readOnly: boolean): Promise<Workspace> {
  const workspace = await openWorkspace(context, { readOnly })
  if (workspace.sets.length === 0) throw new Error(`The profile ${workspace.profile?.name} has no bridge switched on.`)
  await invokeSkill(workspace, context.values.skill, context.cwd)
  const faults = storeFaults(workspace.sets)
  if (faults.length > 0) throw new Error(`The trust store was left as it is: ${faults.join('; ')}.`)
  return workspace
}

function shownOf(review: Review, set: HookSet) {
  const { dialect, about, changed } = review
  return { dialect, about, changed, title: reviewTitle(review, set), lines: reviewLines(review) }
}

function show({ title, lines }: ReturnType<typeof shownOf>, screen: Output): void {
  const marked = lines.map((line) => `  ${screen.paint(MARKS[line[0] ?? ''], screen.text(line))}`)
  screen.print([screen.paint('bold', screen.text(title)), ...marked, ''])
}

async function agrees({ io }: Context): Promise<boolean> {
  const { createInterface } = await import('node:readline')
  io.stderr.write('These run with your permissions, outside any sandbox. Trust them? [y/N] ')
  if (!io.stdin.readable) return false
  const lines = createInterface({ input: io.stdin })
  const { value = '' } = await lines[Symbol.asyncIterator]().next()
  lines.close()
  return /^y(es)?$/i.test(String(value).trim())
}

function verdictOn(shown: number, left: number, looksOnly: boolean): string {
  if (shown === 0) return 'Nothing here is waiting for trust.'
  if (looksOnly) return 'Nothing was trusted: this was a dry run.'
  return left > 0 ? `Not trusted: ${plural(left, 'review')} still open.` : 'Trusted.'
}

function countsOf({ sets }: Workspace) {
  const states = sets.flatMap((set) => set.list().map(({ state }) => state))
  const count = (wanted: string) => states.filter((state) => state === wanted).length
  return { active: count('active'), held: count('held') }
}

function standing(workspace: Workspace): string {
  const { active, held } = countsOf(workspace)
  const mode = workspace.sets.map(({ bridge }) => bridge.config.trust).find((each) => each !== 'ask')
  return `${plural(active, 'hook')} active, ${held} held.${mode ? ` This profile has trust: "${mode}".` : ''}`
}
