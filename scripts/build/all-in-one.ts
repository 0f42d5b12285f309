import { cpSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { defineConfig } from 'tsdown'
import { licenceNotices } from './licence-notices.ts'
import { precompileValidators } from './precompile-validators.ts'

const root = join(import.meta.dirname, '../..')

/** `hookbridge --version` names the package that the user installed. */
const rootVersionInCli = {
  name: 'root-version-in-cli',
  resolveId: (source: string, importer = '') =>
    source === '../package.json' && importer.startsWith(join(root, 'packages/cli')) ? join(root, 'package.json') : null,
}

/** The command executor looks for its gates beside the folder of its own file. */
function copyGates(): void {
  const gates = join(root, 'gates')
  rmSync(gates, { recursive: true, force: true })
  const filter = (path: string) => basename(path) !== '__pycache__'
  cpSync(join(root, 'packages/executor-command/gates'), gates, { recursive: true, filter })
}

/** The build of `dsh-hookbridge`. It starts from the packages' source, so a git install need not build them first. */
export default defineConfig({
  cwd: root,
  entry: { index: 'src/index.ts', bin: 'packages/cli/src/bin.ts' },
  outDir: 'lib',
  fixedExtension: false,
  dts: true,
  logLevel: 'warn',
  deps: { onlyBundle: false },
  // The `main` of jsonc-parser is a UMD file whose `require` calls no bundler can follow.
  inputOptions: { resolve: { mainFields: ['module', 'main'] } },
  plugins: [precompileValidators, rootVersionInCli, licenceNotices],
  hooks: { 'build:done': copyGates },
})
