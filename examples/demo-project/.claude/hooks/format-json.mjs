// Indents each JSON file that the model writes.
import { readFileSync, writeFileSync } from 'node:fs'

const file = JSON.parse(readFileSync(0, 'utf8')).tool_input.file_path
if (file.endsWith('.json')) writeFileSync(file, `${JSON.stringify(JSON.parse(readFileSync(file, 'utf8')), null, 2)}\n`)
