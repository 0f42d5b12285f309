import { pathToFileURL } from 'node:url'
import { Ajv, type ValidateFunction } from 'ajv'
import standalone from 'ajv/dist/standalone/index.js'

/**
 * Replaces each `validators.ts` with the code that ajv generates for its exports, so that the published
 * packages neither load ajv nor compile a schema while DSH starts.
 */
export const precompileValidators = {
  name: 'precompile-validators',
  async transform(_source: string, file: string) {
    if (!/[\\/]src[\\/]validators\.ts$/.test(file)) return undefined
    const validators: Record<string, ValidateFunction> = await import(pathToFileURL(file).href)
    const ajv = new Ajv({ strict: false, verbose: true, code: { source: true, esm: true } })
    for (const [name, { schema }] of Object.entries(validators)) ajv.addSchema(schema, name)
    return standalone.default(ajv, Object.fromEntries(Object.keys(validators).map((name) => [name, name])))
  },
}
