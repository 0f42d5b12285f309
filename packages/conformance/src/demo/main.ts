// The demo. An argument names another project folder to copy in place of the example.
import { cpSync } from 'node:fs'
import { delimiter, join, relative } from 'node:path'
import { styleText } from 'node:util'
import type { ChatRequest } from '../hosts/dsh/api.ts'
import { DEFAULT_INSTALL } from '../hosts/dsh/options.ts'
import { runDsh } from '../hosts/dsh/run.ts'
import { startProgram } from '../program.ts'
import type { Reply } from '../scenario.ts'
import { openWorkspace } from '../workspace.ts'
import { PROMPT, STEPS } from './story.ts'

const ROOT = join(import.meta.dirname, '../../../..')
const [example = join(ROOT, 'examples/demo-project')] = process.argv.slice(2)
const MOST_LINES = 8

const workspace = await openWorkspace()
workspace.env.PATH += delimiter + join(DEFAULT_INSTALL, 'node_modules/.bin')
const plugins = [{ name: join(ROOT, 'lib/index.js') }]
const read = (file: string) => workspace.read(`project/${file}`)

const heading = (text: string) => console.log(styleText('bold', text))

function show(label: string, text: string, mostLines = Infinity): void {
  const lines = text.split('\n').filter((line) => line.trim())
  const shown = lines.length > mostLines ? [...lines.slice(0, mostLines), '...'] : lines
  for (const [index, line] of shown.entries())
    console.log(`  ${styleText('dim', (index === 0 ? label : '').padEnd(12))}${line}`)
}

function confirm(claim: string, holds: boolean): void {
  console.log(holds ? styleText('green', `  ✓ ${claim}\n`) : styleText('red', `  ✗ expected, but not seen: ${claim}\n`))
  if (!holds) process.exitCode = 1
}

function describe({ text, tools: [call] = [] }: Reply): string {
  if (!call) return `"${text}"`
  const { command, file_path: file, content } = call.input as Record<string, string>
  return command ? `runs ${command}` : `writes ${relative(workspace.project, workspace.fill(file ?? ''))}: ${content}`
}

function sinceLastReply({ messages }: ChatRequest): string {
  const lastReply = messages.findLastIndex(({ role }) => role === 'assistant')
  return messages
    .slice(lastReply + 1)
    .flatMap(({ content }) => (Array.isArray(content) ? content.map(({ text }) => text) : [content]))
    .join('\n')
}

async function beforeTrust(): Promise<void> {
  heading("1. A project's hooks wait until you trust them: dsh --profile headless 'Hello.'")
  const { stderr } = await runDsh(workspace, { plugins, prompts: ['Hello.'], model: [{ text: 'Hello.' }] })
  show('you see', stderr)
  confirm('the hooks were held', stderr.includes('trust'))
}

async function trust(): Promise<void> {
  heading('2. hookbridge trust')
  const argv: [string, ...string[]] = [process.execPath, join(ROOT, 'lib/bin.js'), 'trust', '--yes']
  const { userOutput, exitCode } = await startProgram(workspace, { argv, env: workspace.env }).ended
  show('you see', userOutput)
  confirm('the hooks were trusted', exitCode === 0 && userOutput.includes('Trusted.'))
}

async function work(): Promise<void> {
  heading(`3. dsh --profile headless '${PROMPT}'`)
  const model = STEPS.map(({ reply }) => reply)
  const trace = await runDsh(workspace, { plugins, prompts: [PROMPT], model, resume: false })
  const requests = trace.requests.filter(({ lane }) => lane === 'main')
  for (const [index, step] of STEPS.entries()) {
    const next = requests[index + 1]
    const heard = next ? sinceLastReply(next.body) : ''
    if (index < requests.length) show('the model', describe(step.reply))
    if (step.shows) show('on disk', read(step.shows) ?? '')
    else if (step.claim) show('and is told', heard, MOST_LINES)
    if (step.claim) confirm(step.claim, step.holds?.({ heard, read }) ?? false)
  }
  show('you see', trace.userOutput)
  confirm('dsh finished, with the changelog written', trace.exitCode === 0 && read('CHANGELOG.md') !== undefined)
}

try {
  cpSync(example, workspace.project, { recursive: true })
  console.log(`The real dsh, with Hookbridge and a scripted model, on a copy of ${relative(ROOT, example)}.\n`)
  await beforeTrust()
  await trust()
  await work()
} finally {
  workspace.close()
}
