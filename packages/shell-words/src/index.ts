export type { ShellWord, Surroundings } from './expand.ts'
export { quoteWord, readShell, type ShellCommand, type ShellReading } from './read-shell.ts'
export { isCodeFile, type Started, startedBy } from './started-by.ts'
export { wrappedCommand } from './wrappers.ts'
