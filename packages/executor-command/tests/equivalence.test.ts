import { execFileSync } from 'node:child_process'
import { globSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { CommandHandler, Job } from '@dsh-hookbridge/hook-protocol'
import { describe, expect, it } from 'vitest'
import { standbyPathOf } from '../src/index.ts'
import { accountShell, thisMachine } from '../src/machine.ts'
import { expectProcesses, processesOf, RULES, setUp } from './fixtures.ts'

const NODE = `
fs.appendFileSync('ran', '.')
const fds = [0, 1, 2].map((fd) => fs.existsSync('/proc') && fs.readFileSync('/proc/self/fdinfo/' + fd, 'utf8').split('\\n')[1])
console.log({ input: fs.readFileSync(0, 'utf8'), env: Object.entries(process.env).sort(), argv: process.argv, fds,
  execArgv: process.execArgv, cwd: process.cwd(), globals: Object.keys(globalThis), warn: process.emitWarning.name,
  clocksAgree: Math.abs(performance.timeOrigin + performance.now() - Date.now()) < 10_000,
  cjs: typeof require === 'function' && [require.main?.id, require.main?.filename, Object.keys(require.cache)] })
process.exitCode = 2`
const CJS = `const fs = require('fs');${NODE}`
const ESM = `import fs from 'node:fs';${NODE}`
const PYTHON = `
import os, sys
open('ran', 'a').write('.')
print(sys.stdin.read(), sorted(os.environ.items()), sys.argv, sys.path, sys.flags, sys.prefix, sys.executable, os.getcwd())
print([(k, type(v)) for k, v in globals().items()], sys.modules['__main__'].__dict__ is globals(), sys.modules.get('sitecustomize'))
print(len(sys.meta_path), os.listdir('/dev/fd'), [k for k in sys.path_importer_cache if 'gates' in k])
raise ValueError('last')`
const SHELL = String.raw`echo "$_ $? $0 $* $- $LINENO"; printf . >> ran; cat; ls /dev/fd; env | sort
set | grep -vE '^(BASH_(EXECUTION_STRING|ARG.)|PPID|SECONDS|PIPESTATUS|_)='; no-such-program`

const FILES = {
  'hook.cjs': CJS,
  'a b/hook.mjs': ESM,
  'hook.mts': `${ESM}\nconst typed: number = 1`,
  'hook-node': `#!/usr/bin/env node\n${CJS}`,
  'hook-worker.cjs': `${CJS}\nnew (require('worker_threads').Worker)('console.log(Object.keys(require.cache))', { eval: true })`,
  'hook.py': `#!/usr/bin/env python3${PYTHON}`,
  'hook-open.py': `left_open = open('ran', 'a')\nleft_open.write('.')\ndef makes_a_cycle(): pass`,
  'shadow/hook.py': `import json\n${PYTHON}`,
  'shadow/json.py': 'print("the json beside the hook")',
  'site/sitecustomize.py': 'print("their sitecustomize")',
  'hook.sh': `#!/bin/bash\n${SHELL}`,
  'hook-sh': `#!/bin/sh\n${SHELL}`,
  'preload.cjs': 'require("fs").appendFileSync("ran", "")',
  'shim/python3': '#!/bin/sh\nprintf . >> ran',
}

type Hook = string | Omit<CommandHandler, 'type'>
type More = Partial<Job<CommandHandler>>

/** Returns where a `.pth` file of it would go. */
function makeVenv({ cwd, env }: ReturnType<typeof setUp>): string {
  execFileSync('python3', ['-m', 'venv', '--without-pip', 'venv'], { cwd, env })
  return `${globSync('venv/lib/*/site-packages', { cwd })[0]}/a.pth`
}

/** Prepares a hook, lets `meanwhile` happen, and runs it; then runs it cold. */
async function compare(place: ReturnType<typeof setUp>, hook: Hook, more: More = {}, meanwhile = () => {}) {
  const job = place.job(hook, more)
  place.executor.prepare?.('session', [job])
  const mark = /hook[-.]\w+/.exec(JSON.stringify(hook))?.[0] ?? ''
  await expectProcesses(mark, 1)
  // Long enough, on most runs, for a hook that was not held to show itself.
  await sleep(150)
  expect(processesOf(mark)).toHaveLength(1)
  expect(() => place.read('ran')).toThrow('ENOENT')
  meanwhile()

  const warm = await place.executor.run(job)
  await expectProcesses(mark, 0)
  expect(warm).toEqual(await place.executor.run(job))
  expect(place.read('ran')).toBe('..')
  return warm
}

describe('a hook sees the same on standby as cold, and none of it runs early', () => {
  const account = { process: { ...RULES, shell: 'account' as const } }
  const bashAccount = accountShell(thisMachine).endsWith('/bash')

  it.for<[string, Hook, More?]>([
    ['node', 'node hook.cjs one "t w o"'],
    ['node', 'node --no-warnings "${ROOT}/hook.mjs"', { env: { ROOT: 'a b' } }],
    ['node', 'node --no-warnings hook.mts'],
    ['node', './hook-node'],
    ['node', 'node hook-worker.cjs'],
    ['node', { command: 'node', args: ['-e', `require('./hook.cjs')`] }],
    ['node', 'node hook.cjs', { env: { NODE_OPTIONS: '--max-old-space-size=200' } }],
    ['node', 'node hook.cjs', account],
    ['python', 'python3 hook.py one'],
    ['python', { command: './hook.py', args: ['$x'] }],
    ['python', `python3 -uB -c "exec(open('hook.py').read())"`],
    ['python', 'python3 hook-open.py'],
    ['python', 'python3 shadow/hook.py'],
    ['python', 'python3 hook.py', { env: { PYTHONPATH: 'site' } }],
    ['bash', './hook.sh one'],
    ['bash', { command: 'bash', args: ['-eu', 'hook.sh'] }],
    ['bash', './hook.sh', account],
    ['shell', './hook-sh'],
    ['shell', '. ./hook.sh'],
    ['shell', `${SHELL} hook.sh`, account],
    ['shell', 'cat | node hook.cjs'],
    ['shell', 'python3 -I hook.py'],
    ['shell', 'node hook.cjs', { env: { NODE_OPTIONS: '--require ./preload.cjs' } }],
  ])('%s gate: %j %j', async ([path, hook, more], { skip }) => {
    skip(more === account && !bashAccount)
    const place = setUp(FILES)
    expect(await standbyPathOf(place.job(hook, more))).toBe(path)
    await compare(place, hook, more)
  })

  it('in a virtual environment, whose packages may change meanwhile', async () => {
    const place = setUp(FILES)
    const pathFile = makeVenv(place)
    const hook = 'venv/bin/python hook.py'
    expect(await standbyPathOf(place.job(hook))).toBe('python')
    // Not a path to a sitecustomize: Debian's Python has its own, which would be found first.
    const addPath = () => place.write(pathFile, 'import sys; print("their site")')
    expect(await compare(place, hook, {}, addPath)).toMatchObject({ stdout: expect.stringContaining('their site') })
  })
})

describe('what changes while a hook waits is seen', () => {
  it.each([
    ['node hook.cjs', 'hook.cjs', `${CJS};console.log('edited')`],
    ['node "a b/hook.mjs"', 'a b/hook.mjs', `${ESM};console.log('edited')`],
    ['python3 hook.py', 'hook.py', `print('edited')${PYTHON}`],
    ['bash hook.sh', 'hook.sh', `echo edited; ${SHELL}`],
    ['./hook.py', 'hook.py', `#!/bin/sh\necho edited; printf . >> ran`],
    ['python3 hook.py', 'first/python3', `#!/bin/sh\necho edited; printf . >> ran`],
  ])('%s, with a new %s', async (command, file, text) => {
    const place = setUp(FILES)
    const replace = () => {
      rmSync(join(place.cwd, file), { force: true })
      place.write(file, text)
    }
    const result = await compare(place, command, { env: { PATH: `${place.cwd}/first:${place.env.PATH}` } }, replace)
    expect(result).toMatchObject({ stdout: expect.stringContaining('edited') })
  })

  it('a working folder that was replaced', async () => {
    const place = setUp({ 'work/old': '' })
    const result = await compare(place, 'ls; printf . >> ../ran # hook.sh', { cwd: join(place.cwd, 'work') }, () => {
      rmSync(join(place.cwd, 'work'), { recursive: true })
      place.write('work/new', '')
    })
    expect(result).toMatchObject({ stdout: 'new\n' })
  })

  it("a package's module type", async () => {
    const place = setUp({ 'package.json': '{"type":"commonjs"}', 'hook.js': ESM })
    const result = await compare(place, 'node hook.js', {}, () => place.write('package.json', '{"type":"module"}'))
    expect(result).toMatchObject({ code: 2 })
  })
})

describe('no interpreter is started early', () => {
  it.each<[string, Hook, More?]>([
    ['shell', 'python3 hook.py', { env: { PATH: 'shim:/usr/bin:/bin' } }],
    ['shell', 'node --env-file=.env hook.cjs'],
    ['shell', 'node -e 1 -r ./preload.cjs'],
    ['shell', 'node *.cjs'],
    ['shell', 'node "$(echo hook.cjs)"'],
    ['shell', 'node hook.cjs $RANDOM'],
    ['shell', 'X=1 node hook.cjs'],
    ['shell', 'node hook.cjs < hook.py'],
    ['shell', '! node hook.cjs'],
    ['shell', 'python3 -'],
    ['shell', 'python3 -S hook.py'],
    ['shell', 'bash -c true'],
    ['shell', './missing'],
    ['cold', { command: 'python3', args: ['-E', 'hook.py'] }],
    ['cold', { command: './hook.sh', args: [] }, { env: { BASH_ENV: 'hook.sh' } }],
    ['cold', { command: 'exit 0', shell: 'powershell' }],
  ])('%s: %j %j', async (path, hook, more) => {
    const { job, read } = setUp(FILES)
    expect(await standbyPathOf(job(hook, more))).toBe(path)
    expect(() => read('ran')).toThrow('ENOENT')
  })

  it('behind a link to a program of another name', async () => {
    const { job, cwd } = setUp(FILES)
    symlinkSync('/bin/cat', join(cwd, 'node'))
    expect(await standbyPathOf(job('./node hook.cjs'))).toBe('shell')
  })

  it('when the probe shows that the gate is skipped', async () => {
    const place = setUp(FILES)
    const pathFile = makeVenv(place)
    place.write(pathFile, 'import sys; sys.modules["sitecustomize"] = sys')
    expect(await standbyPathOf(place.job('venv/bin/python hook.py'))).toBe('shell')
  })
})
