// Holds the direction of imports between packages, in their manifests and in their source.
import { existsSync, globSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join, relative, resolve } from 'node:path'

const SCOPE = '@dsh-hookbridge/'
const PROTOCOL = 'hook-protocol'
const UTILITIES = ['shell-words', 'state-files']
const BASE = [PROTOCOL, ...UTILITIES]
const EXECUTORS = ['executor-command', 'executor-http', 'executor-mcp', 'executor-prompt', 'executor-agent']
const CLAUDE_CODE = ['dialect-claude-code', 'cc-loader']
const CODEX = ['dialect-codex', 'codex-loader']
const WIRING = [...BASE, ...EXECUTORS, 'loader-kit', 'trust', 'runtime']

/** By folder under `packages/`. */
const MAY_IMPORT: Record<string, readonly string[]> = {
  [PROTOCOL]: [],
  'shell-words': [],
  'state-files': [],
  'dialect-claude-code': [PROTOCOL, 'shell-words'],
  'dialect-codex': [PROTOCOL, 'shell-words'],
  'loader-kit': BASE,
  'cc-loader': [...BASE, 'loader-kit', 'dialect-claude-code'],
  'codex-loader': [...BASE, 'loader-kit', 'dialect-codex'],
  trust: BASE,
  ...Object.fromEntries(EXECUTORS.map((executor) => [executor, BASE])),
  runtime: [...BASE, 'trust'],
  'host-dsh': [...BASE, 'runtime'],
  invariant: [PROTOCOL],
  'bridge-claude-code': [...WIRING, ...CLAUDE_CODE, 'host-dsh'],
  'bridge-codex': [...WIRING, ...CODEX, 'host-dsh'],
  cli: [...WIRING, ...CLAUDE_CODE, ...CODEX],
}
const ALL_IN_ONE_MAY_IMPORT = ['bridge-claude-code', 'bridge-codex', 'host-dsh', 'runtime']
const NOT_SHIPPED = ['conformance']

/** A dialect is added without an edit to these, so none of them may tell dialects apart by name. */
const DIALECT_BLIND = [PROTOCOL, ...EXECUTORS, 'trust', 'runtime', 'host-dsh']
const DIALECT_NAME = /['"`](claude-code|codex)['"`]/g

const SPECIFIER = /\b(?:from|import|require)\s*\(?\s*['"]([^'"\n]+)['"]/g

type Manifest = Record<string, Record<string, string> | undefined>

function dependenciesIn(folder: string): [name: string, range: string][] {
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Manifest
  const kinds = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies']
  return kinds.flatMap((kind) => Object.entries(manifest[kind] ?? {}))
}

function objectionTo(specifier: string, allowed: readonly string[]): string | undefined {
  if (/^@deepseek-ai\/dsh(-|\/|$)/.test(specifier)) return 'one build has to load on every DSH line'
  if (!specifier.startsWith(SCOPE) || allowed.includes(specifier.slice(SCOPE.length))) return undefined
  return `of our packages it may import ${allowed.join(', ') || 'none'}`
}

function* faultsIn(folder: string, allowed: readonly string[], isDialectBlind: boolean): Generator<string> {
  for (const [name] of dependenciesIn(folder)) {
    const objection = objectionTo(name, allowed)
    if (objection) yield `${join(folder, 'package.json')} depends on ${name}: ${objection}`
  }
  for (const file of globSync(join(folder, 'src/**/*.ts'))) {
    const source = readFileSync(file, 'utf8')
    for (const [, specifier = ''] of source.matchAll(SPECIFIER)) {
      const target = specifier.startsWith('.') ? relative(folder, resolve(dirname(file), specifier)) : ''
      const objection = /^(\.\.|packages)/.test(target) ? 'it is outside the package' : objectionTo(specifier, allowed)
      if (objection) yield `${file} imports ${specifier}: ${objection}`
    }
    if (isDialectBlind) for (const [name] of source.matchAll(DIALECT_NAME)) yield `${file} names the dialect ${name}`
  }
}

function* allFaults(): Generator<string> {
  for (const name of readdirSync('packages')) {
    const folder = join('packages', name)
    if (NOT_SHIPPED.includes(name) || !existsSync(join(folder, 'package.json'))) continue
    const allowed = MAY_IMPORT[name]
    if (allowed) yield* faultsIn(folder, allowed, DIALECT_BLIND.includes(name))
    else yield `${folder} has no row in the table of scripts/check-imports.ts`
  }
  yield* faultsIn('.', ALL_IN_ONE_MAY_IMPORT, false)
  for (const [name, range] of dependenciesIn('.')) {
    if (name.startsWith(SCOPE) || /^(workspace|catalog):/.test(range))
      yield `package.json depends on ${name}@${range}: npm could not resolve it in a git install`
  }
}

for (const fault of allFaults()) {
  console.error(fault)
  process.exitCode = 1
}
