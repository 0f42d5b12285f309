import { AS_AT_HOME, CLAUDE_CODE_BRIDGE, CODEX_BRIDGE } from './hosts/dsh/options.ts'

export const BOTH_BRIDGES = [CLAUDE_CODE_BRIDGE, CODEX_BRIDGE]

export interface Suite {
  bridges: string[]
  config: object
}

/** How DSH is set up for each folder of scenarios. */
export const SUITES = {
  'claude-code': { bridges: [CLAUDE_CODE_BRIDGE], config: AS_AT_HOME },
  codex: { bridges: [CODEX_BRIDGE], config: AS_AT_HOME },
  dsh: { bridges: BOTH_BRIDGES, config: AS_AT_HOME },
  defaults: { bridges: BOTH_BRIDGES, config: {} },
} satisfies Record<string, Suite>

/** Scenarios that DSH 0.1.0-rc.8 cannot carry, or that Hookbridge departs from on purpose, and why. */
export const BEYOND_DSH = new Map([
  ['discovery-agent-frontmatter', 'DSH has no named subagents'],
  ['env-cwd-follows-cd', 'each bash call starts a new shell, so a cd does not last'],
  ['event-cwd-changed', 'each bash call starts a new shell, so a cd does not last'],
  ['env-from-settings', 'env reaches hooks but not the shell, which DSH keeps secrets from: see dsh-env-is-for-hooks'],
  ['permission-request-late-deny', 'a denial is never lost to a faster allow: see dsh-late-permission-deny-wins'],
])
