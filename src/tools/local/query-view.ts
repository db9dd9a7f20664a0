import * as Effect from "effect/Effect"
import { contracts } from "../../../generated/local-tools.js"
import { type Contract, defineTool } from "../../registry/define-tool.js"
import type { SqlValue } from "../../sql/relation.js"
import { views } from "../../sql/views/index.js"
import type { View } from "../../sql/views/view.js"
import type { Page } from "../paging.js"
import { queryRows, rowsAnswer } from "./query.js"

interface ViewInput extends Page {
  readonly where?: Readonly<Record<string, SqlValue | boolean | undefined>>
}

const whyEmpty = Effect.fnUntraced(function* ({ name, needs }: View, { where = {}, offset }: ViewInput) {
  const narrowed = Object.keys(where).length > 0 || offset
  const hasRows = narrowed && (yield* queryRows({ sql: `SELECT 1 FROM ${name}`, limit: 1 })).rows.length > 0
  return hasRows
    ? "The view has rows, but none here. Values in where must match exactly, and run_id takes a whole id."
    : `This history has no such data. The view needs ${needs}.`
})

const viewTool = (view: View) =>
  defineTool(
    { ...(contracts[`query_${view.name}` as "query_lift"] as Contract<ViewInput, object>), limitSetting: "sqlMaxRows" },
    Effect.fnUntraced(function* (input) {
      const { where = {}, ...page } = input
      // The schema lets through only the view's own column names.
      const conditions = Object.entries(where).filter(([, value]) => value !== undefined)
      const tests = conditions.map(([column, value]) => `"${column}" ${value === null ? "IS" : "="} ?`)
      const result = yield* queryRows({
        sql: `SELECT * FROM ${view.name} WHERE ${tests.join(" AND ") || "true"}`,
        params: conditions.map(([, value = null]) => (typeof value === "boolean" ? Number(value) : value)),
        ...page
      })
      return rowsAnswer({ ...result, note: result.rows.length > 0 ? undefined : yield* whyEmpty(view, input) }, page)
    })
  )

export const viewTools = views.map(viewTool)
