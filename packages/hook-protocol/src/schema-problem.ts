import { asText, pathText } from './json.ts'

/** The part of an ajv error, made with `verbose`, that a message needs. */
export interface SchemaError {
  readonly keyword: string
  readonly instancePath: string
  readonly params: Readonly<Record<string, unknown>>
  readonly message?: string
  readonly data?: unknown
  readonly parentSchema?: Readonly<Record<string, unknown>>
}

export function describeValue(value: unknown): string {
  if (value === undefined) return 'nothing'
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'a list' : 'an object'
  const text = JSON.stringify(value)
  return text.length > 60 ? `${text.slice(0, 60)}…` : text
}

/** `.timeout must be a number of seconds, got "30s"`, to follow the name of the value that was checked. */
export function schemaProblem(errors: readonly SchemaError[] | null | undefined): string {
  const error = errors?.[0]
  if (!error) return 'is not valid'
  const keys = error.instancePath.split('/').slice(1)
  const where = keys.length > 0 ? `.${pathText(keys)} ` : ''
  const { missingProperty, additionalProperty, allowedValues } = error.params
  if (error.keyword === 'required') return `${where}lacks ${JSON.stringify(missingProperty)}`
  if (error.keyword === 'additionalProperties')
    return `${where}has the unknown key ${describeValue(additionalProperty)}`
  const choices = Array.isArray(allowedValues) && allowedValues.filter((value) => value !== null).map(describeValue)
  const wanted = asText(error.parentSchema?.description) || (choices && `one of ${choices.join(', ')}`)
  return `${where}${wanted ? `must be ${wanted}` : error.message}, got ${describeValue(error.data)}`
}
