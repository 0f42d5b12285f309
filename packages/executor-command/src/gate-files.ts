import { fileURLToPath } from 'node:url'

/** This module stays at the top of `src/`, which is as deep as the built files in `lib/`. */
export const gateFile = (name: string): string => fileURLToPath(new URL(`../gates/${name}`, import.meta.url))
