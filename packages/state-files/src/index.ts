export { FileStamps, stampOf } from './stamps.ts'
export { makePrivateFolder, PRIVATE_FILE, removeOldFiles } from './folders.ts'
export { readRecord, writeRecord } from './records.ts'
export { realPath } from './real-path.ts'
