import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { quoteWord, readShell, startedBy } from '../src/index.ts'

const surroundings = {
  cwd: '/app/sub',
  env: { ROOT: '/app', HOME: '/home/me' },
  outputs: { 'git rev-parse --show-toplevel': '/app' },
}

describe('startedBy', () => {
  it.for<[string, string[]]>([
    ['"$ROOT"/hooks/a.sh', ['/app/hooks/a.sh']],
    ['bash -e ~/a.sh >> $ROOT/log.sh', ['/home/me/a.sh']],
    ['node --no-warnings "${UNSET:-$ROOT}/run.cjs" real.mjs --flag', ['/app/run.cjs', '/app/sub/real.mjs']],
    ['python3 -X utf8 "$(git rev-parse --show-toplevel)/a.py" out.json', ['/app/a.py']],
    ['D=$ROOT/x; timeout 5 env A=1 uv run $D/a.py', ['/app/x/a.py']],
    ['cd $ROOT && ./a.sh', ['/app/sub/a.sh', '/app/a.sh']],
    ["sh -c '. ./lib.sh; jq -f filter'", ['/app/sub/lib.sh', '/app/sub/filter']],
    ['python3 < a.py', ['/app/sub/a.py']],
    ['node --require ./preload.cjs main.js', ['/app/sub/preload.cjs', '/app/sub/main.js']],
    ['npx prettier --write src/index.js', []],
    ['tee log.js | python3 -m json.tool data.py', []],
  ])('finds the scripts of %s', ([command, paths]) => {
    expect(startedBy({ command }, surroundings).scripts.map(({ path }) => path)).toEqual(paths)
  })

  it('reads the exec form without a shell', () => {
    expect(startedBy({ command: 'node', args: ['$ROOT a.js'] }, surroundings)).toEqual({
      programs: ['node'],
      scripts: [{ path: '/app/sub/$ROOT a.js', direct: false }],
    })
  })
})

describe('readShell', () => {
  it('names the variables that a command reads but does not set', () => {
    expect(readShell('A=1; echo $A "$TOOL_INPUT"').variables).toEqual(['TOOL_INPUT'])
  })

  it('reads any quoted text back as one word', async () => {
    await fc.assert(
      fc.property(fc.string({ unit: 'grapheme' }), (text) => {
        expect(readShell(`echo ${quoteWord(text)}`)).toMatchObject({
          lone: true,
          commands: [{ words: [{}, { value: text, splits: false }] }],
        })
      }),
    )
  })

  it('takes nesting without end for invalid', () => {
    expect(readShell('$('.repeat(20_000)).valid).toBe(false)
  })
})
