import { randomUUID } from 'node:crypto'
import { ownSource } from './compat.ts'
import type { Block, Message, Session } from './dsh.ts'

export const textBlocks = (text: string): Block[] => [{ type: 'text', text: text.toWellFormed() }]

export function textOf(blocks: readonly Block[], type = 'text'): string {
  return blocks.flatMap((block) => (block.type === type ? (block.text ?? '') : [])).join('\n')
}

/** A message for the model that did not come from the user. */
export function hookMessage(session: Session, text: string): Message {
  return { id: randomUUID(), role: 'user', content: textBlocks(text), source: ownSource(session) }
}

export const isTyped = ({ source }: Message): boolean => source.kind === 'user'
