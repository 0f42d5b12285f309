// Preloaded through NODE_OPTIONS. Holds Node before it looks for the hook's script, until one byte comes on stdin.
'use strict'
const fs = require('node:fs')
const Module = require('node:module')

const BUILTINS = ['path', 'os', 'net', 'child_process', 'fs/promises', 'util', 'url', 'readline', 'crypto', 'tty']

// Workers inherit the preload, but not the variable that asked for it.
const ours = /^--require "[^"]*\/gates\/node\.cjs"(?: (.*))?$/s.exec(process.env.NODE_OPTIONS ?? '')
if (ours) {
  if (ours[1] === undefined) delete process.env.NODE_OPTIONS
  else process.env.NODE_OPTIONS = ours[1]
  const startUpMs = performance.now()
  if (!warmUntilReleased() && !readByte(0)) process.exit(0)
  turnBackClocks(performance.now() - startUpMs)
}
forgetOwnFiles()

function readByte(descriptor) {
  for (;;) {
    try {
      return fs.readSync(descriptor, Buffer.alloc(1)) === 1
    } catch (error) {
      if (error.code !== 'EINTR') return false
    }
  }
}

/** Stops early if the event comes meanwhile, where the system can tell without making stdin itself non-blocking. */
function warmUntilReleased() {
  const emitWarning = Reflect.get(process, 'emitWarning')
  const { O_RDONLY, O_NONBLOCK } = fs.constants
  const peek = attempt(() => fs.openSync('/proc/self/fd/0', O_RDONLY | O_NONBLOCK))
  process.emitWarning = () => {}
  try {
    return warmingSteps().some((step) => (peek !== undefined && readByte(peek)) || void attempt(step))
  } finally {
    process.emitWarning = emitWarning
    if (peek !== undefined) fs.closeSync(peek)
  }
}

function warmingSteps() {
  const script = process.argv[1] ?? ''
  return [
    ...BUILTINS.map((name) => () => require(`node:${name}`)),
    () => script.endsWith('.cjs') || require('./warm.mjs'),
    () => /\.[cm]?ts$/.test(script) && warmTypeStripper(),
  ]
}

function warmTypeStripper() {
  Module.stripTypeScriptTypes('const warm: number = 1')
  // The stripper is WebAssembly, for which V8 sets a two-second timer. One that is set while Node exits is waited for, and
  // a warm process exits early enough for that. A Node that lacked the flag would say so on the hook's stderr.
  if (Number.parseInt(process.versions.node) <= 24) require('node:v8').setFlagsFromString('--wasm-caching-timeout-ms=0')
}

function attempt(step) {
  try {
    return step()
  } catch {
    return undefined
  }
}

/** A hook that keeps to a time budget must not find it spent on waiting. */
function turnBackClocks(waitedMs) {
  const uptime = process.uptime.bind(process)
  const clock = Object.getPrototypeOf(performance)
  const now = clock.now.bind(performance)
  const origin = performance.timeOrigin + waitedMs
  process.uptime = () => uptime() - waitedMs / 1000
  clock.now = () => now() - waitedMs
  Object.defineProperty(clock, 'timeOrigin', { get: () => origin })
}

function forgetOwnFiles() {
  for (const cache of [require.cache, Module._pathCache]) {
    for (const [key, value] of Object.entries(cache)) {
      if (String(value.filename ?? value).startsWith(__dirname)) delete cache[key]
    }
  }
}
