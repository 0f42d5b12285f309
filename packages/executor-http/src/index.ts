export { httpExecutor } from './http-executor.ts'
