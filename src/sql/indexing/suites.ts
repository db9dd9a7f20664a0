import type { SqlClient } from "@effect/sql/SqlClient"
import * as Effect from "effect/Effect"
import { groupBy } from "../../domain/collections.js"
import type { Draft } from "../../domain/run.js"
import { oneLine, printable } from "../../domain/text.js"
import type { IndexedRun } from "../index-state.js"

/** More than one, since the newest may have been a run of a single eval. */
const RUNS_CONSULTED = 5
const KEYS_SAMPLED = 200

function nameOf({ name, origin, format }: Omit<Draft, "evals">): string {
  return oneLine(printable(name ?? origin?.file?.replace(/(?:\.junit)?\.\w+$/i, "") ?? ""), 200) || format
}

/**
 * The suite of the run's format with which it shares most of its evals, or most of the suite's: people retitle runs,
 * and suites grow. Failing that, a new name.
 */
export const inferSuite = Effect.fnUntraced(function* (
  sql: SqlClient,
  run: Omit<Draft, "evals"> & { readonly evals: ReadonlyArray<{ readonly key: string }> },
  others: ReadonlyArray<IndexedRun>
) {
  const evalKeys = run.evals.map(({ key }) => key)
  const stride = Math.ceil(evalKeys.length / KEYS_SAMPLED)
  const sample = JSON.stringify(evalKeys.toSorted().filter((_, at) => at % stride === 0))
  const name = nameOf(run)
  const suites = groupBy(others, ({ suite }) => suite)
  let best: { suite: string; shared: number } | undefined

  for (const [suite, runs] of suites) {
    const recent = runs.filter(({ format }) => format === run.format).slice(-RUNS_CONSULTED)
    if (recent.length === 0) continue
    const [found] = yield* sql<{ keys: number }>`
      SELECT count(DISTINCT key) AS keys FROM evals
      WHERE run_id IN (SELECT value FROM json_each(${JSON.stringify(recent.map(({ runId }) => runId))}))
        AND key IN (SELECT value FROM json_each(${sample}))`
    const shared = (found?.keys ?? 0) * stride
    const smaller = Math.min(evalKeys.length, Math.max(...recent.map(({ evals }) => evals)))
    // A run that broke before any eval has only its name to go by.
    const belongs = suite === name ? shared * 2 >= smaller : shared * 2 > smaller
    if (belongs && (!best || shared > best.shared || (shared === best.shared && suite === name)))
      best = { suite, shared }
  }
  if (best) return best.suite

  let fresh = name
  for (let number = 2; suites.has(fresh); number++) fresh = `${name} (${number})`
  return fresh
})
