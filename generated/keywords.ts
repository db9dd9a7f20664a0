// Written by `npm run generate`. Edit schema/ or scripts/generator/ instead.
import * as Schema from "effect/Schema"

/** JSON Schema's keywords, where Effect Schema's nearest combinator means something slightly different. */

const saying = (message: string) => ({ message: () => ({ message, override: true }) })

const isObject = (input: unknown): input is Record<string, unknown> =>
  typeof input === "object" && input !== null && !Array.isArray(input)

function range(low: number | undefined, high: number | undefined): string {
  if (low === undefined) return high === undefined ? "" : ` of at most ${high}`
  return high === undefined ? ` of at least ${low}` : ` from ${low} to ${high}`
}

const within = (value: number, low = -Infinity, high = Infinity): boolean => value >= low && value <= high

export const boolean = Schema.Boolean.annotations(saying("must be true or false"))

export const nothing = Schema.Null.annotations(saying("must be null"))

export const anyText = Schema.String.annotations(saying("must be a string"))

/** Lengths are in code points, where `Schema.maxLength` counts UTF-16 units. */
export function text(rules: { minLength?: number; maxLength?: number; pattern?: string }): Schema.Schema<string> {
  const pattern = new RegExp(rules.pattern ?? "", "u")
  const length = range(rules.minLength, rules.maxLength)
  const wanted = length === " of at least 1" ? "a non-empty string" : `a string${length && ` with a length${length}`}`
  return Schema.String.pipe(
    Schema.filter((value) => within([...value].length, rules.minLength, rules.maxLength) && pattern.test(value))
  ).annotations(saying(`must be ${wanted}${rules.pattern ? ` that matches ${rules.pattern}` : ""}`))
}

export function number(rules: { integer?: boolean; minimum?: number; maximum?: number } = {}): Schema.Schema<number> {
  const isKind = rules.integer ? Number.isInteger : Number.isFinite
  return Schema.Number.pipe(
    Schema.filter((value) => isKind(value) && within(value, rules.minimum, rules.maximum))
  ).annotations(saying(`must be ${rules.integer ? "an integer" : "a number"}${range(rules.minimum, rules.maximum)}`))
}

export function oneOf<const Value extends string | number | boolean>(
  ...values: [Value, ...Array<Value>]
): Schema.Schema<Value> {
  const listed = values.map((value) => JSON.stringify(value)).join(", ")
  return Schema.Literal(...values).annotations(saying(`must be ${values.length > 1 ? "one of " : ""}${listed}`))
}

export function list<Item>(
  item: Schema.Schema<Item>,
  rules?: { minItems?: number; uniqueItems?: boolean }
): Schema.Schema<ReadonlyArray<Item>> {
  if (!rules) return Schema.Array(item)
  return Schema.Array(item).pipe(
    Schema.filter((items) => {
      if (!within(items.length, rules.minItems)) return `must have at least ${rules.minItems} item(s)`
      const repeated = rules.uniqueItems && new Set(items).size < items.length
      return repeated ? "must not hold the same value twice" : true
    })
  )
}

/** Each struct states its own rule for unknown keys, because the option otherwise reaches into nested structs. */
export const struct = <Fields extends Schema.Struct.Fields>(unknownKeys: "error" | "preserve", fields: Fields) =>
  Schema.Struct(fields).annotations({ parseOptions: { onExcessProperty: unknownKeys } })

/** `Schema.Struct({})` accepts strings and any key. */
export const emptyObject: Schema.Schema<Record<string, never>> = Schema.declare(
  (input): input is Record<string, never> => isObject(input) && Object.keys(input).length === 0
).annotations(saying("must be an empty object"))

/** Typed as `object`, so that a value of any interface can be passed for it. */
export const anyObject: Schema.Schema<object> = Schema.declare((input): input is object => isObject(input)).annotations(
  saying("must be an object")
)

export const record = <Value>(value: Schema.Schema<Value>): Schema.Schema<Readonly<Record<string, Value>>> =>
  Schema.Record({ key: Schema.String, value })
