import { defineConfig } from 'tsdown'
import { licenceNotices } from './licence-notices.ts'
import { precompileValidators } from './precompile-validators.ts'

/** The build of every package under `packages/`, run from that package's folder. */
export default defineConfig({
  cwd: process.cwd(),
  entry: ['src/{index,bin}.ts'],
  outDir: 'lib',
  fixedExtension: false,
  dts: true,
  logLevel: 'warn',
  // These are needed at every start, and loading their many files would take a third of DSH's allowance for us each.
  deps: { onlyBundle: ['unbash', '@exodus/bytes'] },
  plugins: [precompileValidators, licenceNotices],
})
