import type { ColumnType } from "../../src/sql/relation.js"
import { views } from "../../src/sql/views/index.js"
import type { JsonSchema } from "./json-schema.js"
import type { ToolFile } from "./modules.js"

const VALUES: Readonly<Record<ColumnType, JsonSchema>> = {
  text: { type: ["string", "null"] },
  integer: { type: ["number", "null"] },
  real: { type: ["number", "null"] },
  flag: { type: ["boolean", "number", "null"] }
}

const closed = (properties: Record<string, JsonSchema>): JsonSchema => ({
  type: "object",
  properties,
  additionalProperties: false
})

/** Each view's tool is `query` with a `where` in place of its `sql`. */
export function viewTools(tools: ReadonlyArray<ToolFile>): Array<ToolFile> {
  const { $defs, properties: { input, output } = {}, ...query } = tools.find(({ name }) => name === "query")?.call ?? {}
  if (!input || !output) return []
  const { sql, ...paging } = input.properties ?? {}
  return views.map(({ name, meaning, columns }) => {
    const where = closed(
      Object.fromEntries(Object.entries(columns).map(([column, { type }]) => [column, VALUES[type]]))
    )
    return {
      name: `query_${name}`,
      call: {
        ...query,
        title: `The ${name} view`,
        description: meaning,
        properties: { input: closed({ where: { description: "Values to equal.", ...where }, ...paging }), output }
      }
    }
  })
}
