import type { SqlClient } from "@effect/sql/SqlClient"
import type { SqlError } from "@effect/sql/SqlError"
import * as Effect from "effect/Effect"
import type { CellTally } from "../../domain/failures/cell-status.js"

/** For each series, its last `length` runs before `runId` in which it was not just skipped, newest first. */
export const recentTallies = (
  sql: SqlClient,
  series: ReadonlyArray<number>,
  runId: string,
  length: number
): Effect.Effect<Map<number, ReadonlyArray<CellTally>>, SqlError> =>
  sql<{ series: number; tallies: string }>`
    SELECT wanted.value AS series, (
      SELECT json_group_array(json_object('pass', pass, 'fail', fail, 'infraError', infra_error)) FROM (
        SELECT pass, fail, infra_error FROM _cell_history
        WHERE series = wanted.value AND run_id < ${runId} AND pass + fail + infra_error > 0
        ORDER BY run_id DESC LIMIT ${length})) AS tallies
    FROM json_each(${JSON.stringify(series)}) AS wanted`.pipe(
    Effect.map((rows) => new Map(rows.map(({ series, tallies }) => [series, JSON.parse(tallies)])))
  )

export interface EarlierCell extends CellTally {
  readonly runId: string
  readonly position: number
  readonly fingerprint: string
}

export interface CellHistory {
  readonly earlier: ReadonlyArray<EarlierCell>
  readonly earlierRuns: number
  readonly lastPass: EarlierCell | undefined
  /** The first run of the streak of failures that `runId` ends. Runs that skipped the cell don't break it. */
  readonly failingSince: string
}

const EARLIER_SHOWN = 8

export const cellHistory = Effect.fnUntraced(function* (sql: SqlClient, series: number, runId: string) {
  const earlierCells = sql`
    SELECT run_id AS runId, position, pass, fail, infra_error AS infraError, fingerprint FROM _cell_history
    WHERE series = ${series} AND run_id < ${runId}`
  const earlier = yield* sql<EarlierCell>`${earlierCells} ORDER BY run_id DESC LIMIT ${EARLIER_SHOWN}`
  const [lastPass] =
    yield* sql<EarlierCell>`${earlierCells} AND pass > 0 AND fail + infra_error = 0 ORDER BY run_id DESC LIMIT 1`
  const [since] =
    yield* sql<EarlierCell>`${earlierCells} AND run_id > ${lastPass?.runId ?? ""} AND fail + infra_error > 0 ORDER BY run_id LIMIT 1`
  const [total] = yield* sql<{ runs: number }>`SELECT count(*) AS runs FROM (${earlierCells})`
  const history: CellHistory = { earlier, earlierRuns: total?.runs ?? 0, lastPass, failingSince: since?.runId ?? runId }
  return history
})

type Place = Pick<EarlierCell, "runId" | "position">

export interface Onset {
  readonly first: Place
  /** The cell's run before that one. */
  readonly before: Place | undefined
}

/** Where a cell's failures began: in the streak that `runId` ends or, for a flaky cell, ever. */
export const onsetOf = Effect.fnUntraced(function* (sql: SqlClient, series: number, runId: string, ever: boolean) {
  const places = sql`SELECT run_id AS runId, position FROM _cell_history WHERE series = ${series}`
  const lastPassBefore = (id: string) =>
    sql<Place>`${places} AND run_id < ${id} AND pass > 0 AND fail + infra_error = 0 ORDER BY run_id DESC LIMIT 1`
  const [streakAfter] = ever ? [] : yield* lastPassBefore(runId)
  const [first] =
    yield* sql<Place>`${places} AND run_id > ${streakAfter?.runId ?? ""} AND fail + infra_error > 0 ORDER BY run_id LIMIT 1`
  return first && ({ first, before: ever ? (yield* lastPassBefore(first.runId))[0] : streakAfter } satisfies Onset)
})
