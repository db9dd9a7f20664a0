import * as Effect from "effect/Effect"
import type { Cause } from "../../generated/local-tools.js"
import { whatChanged } from "../domain/changes.js"
import { commonest, distinct, indexBy, present } from "../domain/collections.js"
import { causesOf, type FoundCause, type Shares, theRest } from "../domain/failures/causes.js"
import { cellStatus, RUNS_JUDGED } from "../domain/failures/cell-status.js"
import type { Failing } from "../domain/failures/failing.js"
import { pairCells } from "../domain/pairing.js"
import type { Snapshot } from "../sql/RunIndex.js"
import { type Onset, onsetOf, recentTallies } from "../sql/reading/cell-history.js"
import { readEval } from "../sql/reading/documents.js"
import { unlessEmpty } from "./paging.js"

/** A run's causes, with what the history adds: whether each is new, since when, and what changed then. */

const MOST_CAUSES = 50
const CELLS_CONSULTED = 7

const sharesIn = Effect.fnUntraced(function* ({ sql }: Snapshot, runId: string) {
  type Share = { name: string; share: number }
  const evals = sql`(SELECT 1.0 * evals FROM runs WHERE run_id = ${runId})`
  // A tag that only one eval has is a name, not a slice.
  const tags = yield* sql<Share>`
    SELECT tag AS name, count(*) / ${evals} AS share FROM tags WHERE run_id = ${runId} GROUP BY tag HAVING count(*) > 1`
  const cells = yield* sql<Share>`
    SELECT key AS name, 1.0 * count(*) / sum(count(*)) OVER () AS share FROM cells WHERE run_id = ${runId} GROUP BY key`
  const byName = (shares: ReadonlyArray<Share>) => new Map(shares.map(({ name, share }) => [name, share]))
  return { tags: byName(tags), cells: byName(cells) } satisfies Shares
})

const changedAt = Effect.fnUntraced(function* ({ sql, runs }: Snapshot, { cell }: Failing, { first, before }: Onset) {
  if (!before) return []
  const [then, next] = [
    yield* readEval(sql, before.runId, before.position),
    yield* readEval(sql, first.runId, first.position)
  ]
  const [from, to] = [then, next].map(({ cells }) => pairCells(cells, [cell]).shared[0]?.[0])
  const [old, current] = [before, first].map(({ runId }) =>
    runs.findLast((run) => run.runId === runId)?.sha?.slice(0, 7)
  )
  return present([
    ...(from && to ? whatChanged([then, next], [from, to]) : []),
    old && current && old !== current ? `commit ${old}..${current}` : null
  ])
})

const withPast = Effect.fnUntraced(function* (snapshot: Snapshot, runId: string, { cause, failing }: FoundCause) {
  const cells = [...indexBy(failing, ({ series }) => series).values()]
  const stride = Math.ceil(cells.length / CELLS_CONSULTED)
  const consulted = cells.filter((_, at) => at % stride === 0)
  const onsets = yield* Effect.forEach(consulted, ({ series }) =>
    onsetOf(snapshot.sql, series, runId, cause.status === "flaky")
  )
  const since = commonest(onsets.map((onset) => onset?.first.runId))?.item
  const at = onsets.findIndex((onset) => onset?.first.runId === since)
  const [typical, onset] = [consulted[at], onsets[at]]
  const changed = typical && onset ? yield* changedAt(snapshot, typical, onset) : []
  const dated: Cause = { ...cause, since: since ?? null, changed: unlessEmpty(changed.slice(0, 5)) }
  return dated
})

export const runCauses = Effect.fnUntraced(function* (
  snapshot: Snapshot,
  runId: string,
  failing: ReadonlyArray<Failing>
) {
  const tallies = yield* recentTallies(
    snapshot.sql,
    distinct(failing.map(({ series }) => series)),
    runId,
    RUNS_JUDGED - 1
  )
  const statuses = new Map(failing.map(({ cell, series }) => [series, cellStatus(cell, tallies.get(series) ?? [])]))
  const statusOf = ({ series }: Failing) => statuses.get(series) ?? "new"
  const found = failing.length > 0 ? causesOf(failing, statusOf, yield* sharesIn(snapshot, runId)) : []
  const dated = yield* Effect.forEach(found.slice(0, MOST_CAUSES), (cause) => withPast(snapshot, runId, cause))
  return {
    statusOf,
    count: dated.length,
    examples: found.map(({ failing: [example] }) => example),
    /** The `n` largest, then the others as one. */
    largest: (n = dated.length): Array<Cause> => [...dated.slice(0, n), ...theRest(found.slice(n), statusOf)]
  }
})
