import * as Effect from "effect/Effect"
import type { CellPast } from "../../../generated/local-tools.js"
import { changedParts, editedHarnessParts, sourceChanges } from "../../domain/changes.js"
import type { Failing } from "../../domain/failures/failing.js"
import { pairCells } from "../../domain/pairing.js"
import type { Snapshot } from "../../sql/RunIndex.js"
import { cellHistory, type EarlierCell } from "../../sql/reading/cell-history.js"
import { readEval } from "../../sql/reading/documents.js"
import { unlessEmpty } from "../paging.js"

/** A failing cell's earlier runs, and what has changed since it last passed. */
export const cellPast = Effect.fnUntraced(function* (
  { sql, runs }: Snapshot,
  runId: string,
  { evaluation, cell, series }: Failing
) {
  const { earlier, earlierRuns, lastPass, failingSince } = yield* cellHistory(sql, series, runId)
  const runOf = (past: EarlierCell) => {
    const run = runs.findLast((candidate) => candidate.runId === past.runId)
    return { runId: past.runId, sha: run?.sha?.slice(0, 12) ?? null, recorded: run?.recorded ?? true }
  }

  const changesSince = Effect.fnUntraced(function* (past: EarlierCell) {
    const then = yield* readEval(sql, past.runId, past.position)
    const [pair = [cell, cell] as const] = pairCells(then.cells, [cell]).shared
    return {
      ...runOf(past),
      changed: changedParts(...pair),
      changedSources: sourceChanges(then.sources, evaluation.sources).map(({ path, change }) =>
        change === "removed" ? `${path} (removed)` : path
      ),
      edited: unlessEmpty(editedHarnessParts(...pair))
    }
  })

  const past: CellPast = {
    eval: evaluation.id,
    cell: cell.key,
    new: failingSince === runId,
    failingSince,
    lastPass: lastPass ? yield* changesSince(lastPass) : null,
    earlier: earlier.map((run) => ({
      ...runOf(run),
      pass: run.pass,
      fail: run.fail,
      infraError: run.infraError,
      sameFingerprint: run.fingerprint === cell.fingerprint
    })),
    earlierRuns
  }
  return past
})
