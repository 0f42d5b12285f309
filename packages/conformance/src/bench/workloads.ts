import { cpSync, realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { DEFAULT_INSTALL } from '../hosts/dsh/options.ts'
import type { Workspace } from '../workspace.ts'

export interface Workload {
  readonly PreToolUse: readonly string[]
  readonly PostToolUse?: readonly string[]
  /** It needs a Node as new as the one that runs the benchmark. */
  readonly needsNewNode?: boolean
  /** It is someone else's, so it leaves no mark of having run. */
  readonly isReal?: boolean
}

// Each hook reads its payload and leaves one byte behind, so that a run in which hooks were skipped cannot count.
export const SCRIPTS = {
  'hooks/a.sh': '#!/bin/bash\ninput=$(cat)\ncase "$input" in *"rm -rf"*) exit 2;; esac\nprintf . >> {{out}}/ran\n',
  'hooks/a.py':
    "import json, re, sys\nif re.search(r'rm\\s+-rf', str(json.load(sys.stdin)['tool_input'])): sys.exit(2)\nopen('{{out}}/ran', 'a').write('.')\n",
  'hooks/a.cjs':
    "const fs = require('fs')\nif (/rm\\s+-rf/.test(JSON.stringify(JSON.parse(fs.readFileSync(0, 'utf8')).tool_input))) process.exit(2)\nfs.appendFileSync('{{out}}/ran', '.')\n",
  'out/ran': '',
}

const [shell, python, node] = ['{{root}}/hooks/a.sh', 'python3 {{root}}/hooks/a.py', 'node {{root}}/hooks/a.cjs']

export const WORKLOADS: Readonly<Record<string, Workload>> = {
  inline: { PreToolUse: ['printf . >> {{out}}/ran'] },
  'shell script': { PreToolUse: [shell] },
  Python: { PreToolUse: [python] },
  Node: { PreToolUse: [node] },
  pack: { PreToolUse: [node, python, shell], PostToolUse: [`${node} post`, `${python} post`] },
  'cc-safety-net': {
    PreToolUse: ['node {{root}}/cc-safety-net/dist/bin/cc-safety-net.js hook --coding-cli'],
    isReal: true,
  },
  'sensitive-canary': {
    PreToolUse: ['node --experimental-strip-types {{root}}/sensitive-canary/src/pre-tool-use-hook.ts'],
    isReal: true,
    needsNewNode: true,
  },
}

/** The system's Node comes first where it will do: conda-forge's build starts twice as slowly, which would flatter any saving. */
export function pathFor({ needsNewNode }: Workload): string {
  const folders = ['/usr/local/bin:/usr/bin:/bin', dirname(process.execPath)]
  return (needsNewNode ? folders.reverse() : folders).join(':')
}

export function copyRealPacks(workspace: Workspace): void {
  for (const name of ['cc-safety-net', '@coo-quack/sensitive-canary']) {
    cpSync(realpathSync(join(DEFAULT_INSTALL, 'node_modules', name)), workspace.path(name.replace(/^@.*\//, '')), {
      recursive: true,
    })
  }
}
