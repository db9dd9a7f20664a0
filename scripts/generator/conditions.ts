import { isDeepStrictEqual } from "node:util"
import { fail, type JsonSchema } from "./json-schema.js"

/** Reads the three conditional forms that we translate. Each is matched exactly, so that no keyword is dropped. */

type Row = Readonly<Record<string, JsonSchema["const"]>>

/** The required key whose constant tells the members of a `oneOf` apart. */
export function discriminatorOf(members: ReadonlyArray<JsonSchema>): string {
  const tellsApart = (key: string): boolean => {
    const tags = members.map(({ type, required, properties }) =>
      type === "object" && required?.includes(key) ? properties?.[key]?.const : undefined
    )
    return tags.every((tag) => typeof tag === "string") && new Set(tags).size === members.length
  }
  return members[0]?.required?.find(tellsApart) ?? fail("oneOf", "no required constant tells the members apart")
}

/** From `anyOf: [{ required: [a] }, { required: [b] }]` on an object. */
export const keysOfWhichOneIsNeeded = ({ anyOf = [], properties = {} }: JsonSchema): ReadonlyArray<string> =>
  anyOf.map(
    (member) =>
      Object.keys(properties).find((key) => isDeepStrictEqual(member, { required: [key] })) ??
      fail("anyOf", "a member that does more than require one of the object's properties")
  )

const constantsOf = (schema: JsonSchema | undefined): Row =>
  Object.fromEntries(Object.entries(schema?.properties ?? {}).map(([key, property]) => [key, property.const]))

const fixing = (row: Row): JsonSchema => ({
  properties: Object.fromEntries(Object.entries(row).map(([key, value = ""]) => [key, { const: value }]))
})

/** From an `allOf` with one `if`/`then` for each value of an enum, which fixes other required keys. */
export function tableOf(schema: JsonSchema): { readonly key: string; readonly rows: ReadonlyArray<Row> } {
  const { allOf = [], anyOf, required = [], properties = {}, $defs = {} } = schema
  if (anyOf) fail("allOf", "a table beside anyOf")
  const key = allOf[0]?.if?.required?.[0] ?? fail("allOf", "a rule with no required key in its `if`")
  const rows = allOf.map((rule) => {
    const { if: condition, then: consequence, ...others } = rule
    const [when, fixed] = [{ [key]: constantsOf(condition)[key] }, constantsOf(consequence)]
    if (!isDeepStrictEqual([condition, consequence, others], [{ ...fixing(when), required: [key] }, fixing(fixed), {}]))
      fail("allOf", `a rule that does more than fix constants by "${key}"`)
    return { ...when, ...fixed }
  })

  const valuesOf = (name: string): ReadonlyArray<unknown> => {
    const property = (required.includes(name) && properties[name]) || fail("allOf", `"${name}" is not required`)
    const { type, enum: words = [] } = $defs[property.$ref?.replace("#/$defs/", "") ?? ""] ?? property
    return type === "boolean" ? [true, false] : words
  }
  if (
    !isDeepStrictEqual(
      rows.map((row) => row[key]),
      valuesOf(key)
    )
  )
    fail("allOf", `not one rule for each value of "${key}", in order`)
  for (const [name, value] of rows.flatMap(Object.entries)) {
    if (!valuesOf(name).includes(value)) fail("allOf", `"${name}" is fixed to ${value}, which it can't be`)
  }
  return { key, rows }
}
