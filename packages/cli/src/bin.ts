#!/usr/bin/env node
import { enableCompileCache } from 'node:module'

// Loading code is most of what a command costs.
enableCompileCache()
const { main } = await import('./index.ts')
process.exitCode = await main(process.argv.slice(2))
