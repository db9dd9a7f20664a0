import { expect, it } from "vitest"
import { tempProject } from "../support/project.js"
import { TABLE_COLUMNS, VIEW_COLUMNS } from "../support/reeval-columns.js"
import { attemptOf, runOf } from "../support/runs.js"
import { R1, R2, R3, rowsOf } from "../support/views.js"

it("every table and view starts with reeval's columns, in reeval's order", async () => {
  const project = tempProject([runOf(1, { a: "p" })])
  for (const [name, list] of Object.entries({ ...TABLE_COLUMNS, ...VIEW_COLUMNS })) {
    const wanted = list.split(" ")
    const answers = [await project.call("query", { sql: `SELECT * FROM ${name}` })]
    if (name in VIEW_COLUMNS) answers.push(await project.call(`query_${name}`))
    for (const { columns } of answers) expect(columns.slice(0, wanted.length), name).toEqual(wanted)
  }
})

it("a view that this history cannot fill says why, and one with rows does not", async () => {
  const project = tempProject([runOf(1, { a: "p" })])
  const filled = ["effort", "eval_trend", "factor_effects"]
  for (const view of Object.keys(VIEW_COLUMNS)) {
    const { rows, note } = await project.call(`query_${view}`)
    expect([rows.length > 0, typeof note], view).toEqual(
      filled.includes(view) ? [true, "undefined"] : [false, "string"]
    )
  }
})

it("filters by equality, with booleans and null, and pages in a fixed order", async () => {
  const project = tempProject([1, 2, 3].map((n) => runOf(n, { a: "p", "b' OR 1": n === 2 ? "e" : "f" })))
  const runsWhere = async (where) => (await rowsOf(project, "eval_trend", "run_id", where)).flat()
  expect(await runsWhere({ eval_key: "b' OR 1", outcome: "fail", recorded: true })).toEqual([R3, R1])
  expect(await runsWhere({ pass_at_1: null })).toEqual([R2])
  expect(await runsWhere({ run_id: "latest" })).toEqual([])
  expect(await project.call("query_eval_trend", { where: { eval_key: "a" }, limit: 1, offset: 1 })).toMatchObject({
    rows: [{ run_id: R2 }],
    truncated: true
  })
})

it("answers pass rate and cost by slice over the last ten runs in one query", async () => {
  const tagged = (slice, letters, costUsd) => ({
    tags: [`slice:${slice}`, "smoke"],
    attempts: [...letters].map((letter) => attemptOf(letter, { costUsd }))
  })
  const runs = Array.from({ length: 12 }, (_, n) =>
    runOf(n, {
      a: tagged("refunds", n < 2 ? "ff" : "pp", 0.25),
      b: tagged("refunds", "pf", 0.5),
      c: tagged("safety", "pe", 1)
    })
  )
  const { rows } = await tempProject(runs).call("query", {
    sql: `SELECT value AS slice, 1.0 * sum(outcome = 'pass') / sum(outcome IN ('pass', 'fail')) AS rate, sum(cost_usd) AS usd
          FROM attempts JOIN tags USING (run_id, eval_key)
          WHERE tags.key = 'slice' AND run_id IN (SELECT run_id FROM runs ORDER BY run_id DESC LIMIT 10)
          GROUP BY value ORDER BY value`
  })
  expect(rows).toEqual([
    { slice: "refunds", rate: 0.75, usd: 15 },
    { slice: "safety", rate: 1, usd: 20 }
  ])
})
