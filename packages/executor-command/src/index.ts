export { commandExecutor, type CommandOptions } from './command-executor.ts'
export { STANDBY, type StandbyPath } from './standby/bounds.ts'
export { standbyPathOf } from './standby/path-of.ts'
