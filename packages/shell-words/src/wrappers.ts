import type { ShellWord } from './expand.ts'

interface Wrapper {
  /** Options that take the next word as their value. */
  readonly valued?: readonly string[]
  /** Words of its own between the options and the command. */
  readonly operands?: number
}

/** Programs that run the command that follows them. */
const WRAPPERS = new Map<string, Wrapper>([
  ['builtin', {}],
  ['command', {}],
  ['doas', { valued: ['-u', '-C'] }],
  ['env', { valued: ['-u', '--unset', '-C', '--chdir'] }],
  ['exec', { valued: ['-a'] }],
  ['flock', { valued: ['-w', '--timeout', '-E'], operands: 1 }],
  ['ionice', { valued: ['-c', '-n'] }],
  ['nice', { valued: ['-n', '--adjustment'] }],
  ['noglob', {}],
  ['nohup', {}],
  ['setsid', {}],
  ['stdbuf', { valued: ['-i', '-o', '-e'] }],
  ['sudo', { valued: ['-u', '-g', '-C', '-D', '-p'] }],
  ['time', { valued: ['-f', '-o'] }],
  ['timeout', { valued: ['-k', '--kill-after', '-s', '--signal'], operands: 1 }],
  ['watch', { valued: ['-n', '--interval'] }],
  ['xargs', { valued: ['-a', '-d', '-E', '-I', '-L', '-n', '-P', '-s'] }],
])

/** The command that `words` wraps, as in `timeout 5 git log`, if it wraps one. */
export function wrappedCommand(words: readonly ShellWord[]): readonly ShellWord[] | undefined {
  const wrapper = WRAPPERS.get(words[0]?.value?.replace(/^\/(usr\/)?bin\//, '') ?? '')
  if (!wrapper || (words[0]?.value === 'command' && /^-[vV]$/.test(words[1]?.text ?? ''))) return undefined
  let index = 1
  for (let word; (word = words[index]) && /^(-|\w+=)/.test(word.text);) {
    index += wrapper.valued?.includes(word.text) ? 2 : 1
  }
  const rest = words.slice(index + (wrapper.operands ?? 0))
  return rest.length > 0 ? rest : undefined
}
