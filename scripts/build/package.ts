import { defineConfig } from 'tsdown'
import { precompileValidators } from './precompile-validators.ts'

/** The build of every package under `packages/`, run from that package's folder. */
export default defineConfig({
  cwd: process.cwd(),
  entry: ['src/{index,bin}.ts'],
  outDir: 'lib',
  fixedExtension: false,
  dts: true,
  logLevel: 'warn',
  plugins: [precompileValidators],
})
