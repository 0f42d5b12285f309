import { claudeCodeSource } from '@dsh-hookbridge/cc-loader'
import { codexSource } from '@dsh-hookbridge/codex-loader'
import { claudeCode } from '@dsh-hookbridge/dialect-claude-code'
import { codex } from '@dsh-hookbridge/dialect-codex'
import type { BridgeParts } from '@dsh-hookbridge/runtime'

/** With no executors: only the commands that run hooks load those. */
export const ALL_PARTS: readonly BridgeParts[] = [
  { dialect: claudeCode, source: claudeCodeSource, executors: () => [] },
  { dialect: codex, source: codexSource, executors: () => [] },
]

export const DIALECTS = ALL_PARTS.map(({ dialect }) => dialect)

/** The events that some dialect can fire. */
export const EVENT_NAMES = [...new Set(DIALECTS.flatMap(({ events }) => Object.keys(events)))]
