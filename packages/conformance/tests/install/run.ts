import { execFile } from 'node:child_process'

/** Resolves with the program's stdout, and rejects with all it printed if it fails. */
export function run([program = '', ...args]: string[], cwd: string, env: Record<string, string>): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, { cwd, env, maxBuffer: Infinity, timeout: 540_000 }, (error, stdout) =>
      error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve(stdout),
    )
    child.stdin?.end()
  })
}
