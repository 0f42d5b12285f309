import type { Reply } from '../../src/index.ts'

export const command = (text: string, more?: object) => ({ type: 'command', command: text, ...more })

/** The groups of one event: a single command hook. */
export const runs = (text: string, matcher?: string) => [{ matcher, hooks: [command(text)] }]

export const prints = (output: object) => `echo '${JSON.stringify(output)}'`

export const decides = (output: object) => prints({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...output } })

/** Keeps each payload as a line of a file in `out`. */
export const captures = (name: string) => `jq -c . >> {{out}}/${name}`

/** Goes on once the test has written this file in `out`. */
export const waitsFor = (name: string) => `until [ -e {{out}}/${name} ]; do sleep 0.05; done`

export const calls = (name: string, input: Record<string, unknown>): Reply => ({ tools: [{ name, input }] })

export const bash = (text: string, more?: object) => calls('Bash', { command: text, ...more })
