import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import { messageOf } from '@dsh-hookbridge/hook-protocol'
import manifest from '../package.json' with { type: 'json' }
import { checkOperands, readArguments } from './arguments.ts'
import { COMMANDS } from './command-table.ts'
import { completeIo, type Io } from './io.ts'
import { Output } from './output.ts'
import { EXIT, UsageError } from './usage.ts'

export type { Io, Sink } from './io.ts'

/** Runs `hookbridge` with these arguments, and resolves with its exit code. It never rejects. */
export async function main(argv: readonly string[], given: Partial<Io> = {}): Promise<number> {
  const io = completeIo(given)
  const [out, err] = [new Output(io.stdout, io.env), new Output(io.stderr, io.env)]
  try {
    return await dispatch(argv, io, out, err)
  } catch (error) {
    if (argv.includes('--json')) out.json({ error: messageOf(error) })
    err.print(`${err.paint('red', 'hookbridge:')} ${err.block(messageOf(error), '  ')}`)
    return error instanceof UsageError ? EXIT.usage : EXIT.failed
  }
}

async function dispatch(argv: readonly string[], io: Io, out: Output, err: Output): Promise<number> {
  const { name, operands, values, flags } = readArguments(argv)
  const spec = name && COMMANDS[name]
  if (flags.has('version')) {
    if (flags.has('json')) out.json({ version: manifest.version })
    else out.print(manifest.version)
    return EXIT.ok
  }
  if (flags.has('help') || !spec) {
    const help = await (await import('./help.ts')).helpFor(name)
    const wasAsked = flags.has('help')
    ;(wasAsked ? out : err).print(help)
    return wasAsked ? EXIT.ok : EXIT.usage
  }
  checkOperands(name, operands)
  const cwd = resolve(io.cwd, values.cwd ?? '.')
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) throw new UsageError(`${cwd} is not a folder.`)
  return (await spec.load())({ io, out, err, operands, values, flags, cwd })
}
