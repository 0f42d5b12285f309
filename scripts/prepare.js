// Builds the all-in-one when npm or pnpm installs it from a git URL, since built files stay out of git.
// JavaScript, so that a Node too old to run TypeScript can still say what is wrong.
import { execSync } from 'node:child_process'
import { existsSync, readFileSync, rmSync } from 'node:fs'

const { config, engines, scripts } = JSON.parse(readFileSync('package.json', 'utf8'))

// The output of `prepare` would otherwise get into that of `npm pack --json`.
const run = (command) => execSync(command, { stdio: ['ignore', process.stderr, process.stderr] })

function installWorkspace() {
  // npm knows nothing of a pnpm workspace, so it has installed neither the packages' dependencies nor locked versions.
  rmSync('node_modules', { recursive: true, force: true })
  const install = 'install --frozen-lockfile --ignore-scripts --filter=!@dsh-hookbridge/conformance'
  run(`npm exec --yes --global=false -- pnpm@${config.pnpm} ${install}`)
}

if (!existsSync('lib/index.js')) {
  if (!process.features.typescript) {
    console.error(`Hookbridge needs Node ${engines.node}, as DeepSeek Harness does. This is ${process.version}.`)
    process.exit(1)
  }
  if (!existsSync('node_modules/.pnpm')) installWorkspace()
  run(scripts.bundle)
}
