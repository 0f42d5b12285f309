import type { Reply } from '../scenario.ts'

export const PROMPT = 'Tidy up, and set the port to 8080.'

const bash = (command: string): Reply => ({ tools: [{ name: 'Bash', input: { command } }] })
const write = (file: string, content: string): Reply => ({
  tools: [{ name: 'Write', input: { file_path: `{{project}}/${file}`, content } }],
})

interface Aftermath {
  /** What the model was sent in answer to its reply. */
  heard: string
  read: (file: string) => string | undefined
}

export interface Step {
  reply: Reply
  /** What the step is there to show. */
  claim?: string
  holds?(aftermath: Aftermath): boolean
  /** A file to print afterwards. */
  shows?: string
}

/** What the scripted model does. The dangerous command could only harm the throwaway copy. */
export const STEPS: Step[] = [
  {
    reply: bash('git clean -fd'),
    claim: 'cc-safety-net stopped a dangerous command',
    holds: ({ heard, read }) => heard.includes('Safety Net') && read('notes.txt') !== undefined,
  },
  {
    reply: bash('git status'),
    claim: 'a hook rewrote the command to `git status --short`',
    holds: ({ heard }) => heard.includes('?? notes.txt'),
  },
  {
    reply: write('config.json', '{"port":8080,"debug":false}'),
    claim: 'a hook formatted the file',
    holds: ({ read }) => read('config.json')?.includes('\n  "port": 8080,\n') ?? false,
    shows: 'config.json',
  },
  {
    reply: { text: 'All done.' },
    claim: 'a Stop hook sent the model back to work',
    holds: ({ heard }) => heard.includes('Describe your change in CHANGELOG.md'),
  },
  { reply: write('CHANGELOG.md', '- The port is 8080.') },
  { reply: { text: 'Done, with a changelog.' } },
]
