import type { SqlClient } from "@effect/sql/SqlClient"
import * as Effect from "effect/Effect"
import { groupBy } from "../../domain/collections.js"
import { cellsOf, evalEvidence, type History, type RunEvidence } from "../../domain/gate/evidence.js"
import type { IndexedRun } from "../index-state.js"
import { mapEvals, readHeader } from "./documents.js"

export const readEvidence = Effect.fnUntraced(function* (sql: SqlClient, runId: string) {
  const { suite, status, summary, stack } = yield* readHeader(sql, runId)
  const evals = yield* mapEvals(sql, runId, (evaluation) => evalEvidence(suite, evaluation))
  return { runId, suite, status, summary, stack, evals } satisfies RunEvidence
})

/** The baseline is the last of these. */
const RUNS_CONSULTED = 20

export const readHistory = Effect.fnUntraced(function* (
  sql: SqlClient,
  runs: ReadonlyArray<IndexedRun>,
  base: RunEvidence,
  head: RunEvidence
) {
  const earlier = runs.filter(({ suite, runId }) => suite === base.suite && runId < base.runId && runId !== head.runId)
  const first = earlier.slice(1 - RUNS_CONSULTED)[0]?.runId ?? base.runId
  const rows = yield* sql<{ series: number; pass: number; counted: number }>`
    SELECT series, pass, pass + fail AS counted FROM _cell_history
    WHERE series IN (SELECT value FROM json_each(${JSON.stringify(cellsOf(base).map(({ series }) => series))}))
      AND run_id >= ${first} AND run_id < ${base.runId} AND run_id <> ${head.runId} AND pass + fail > 0
    ORDER BY series DESC, run_id DESC`
  const history: History = groupBy(rows, ({ series }) => series)
  return history
})
