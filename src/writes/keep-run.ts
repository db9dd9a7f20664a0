import * as Effect from "effect/Effect"
import type { Draft, RunHeader } from "../domain/run.js"
import { runIdAfter } from "../domain/run-id.js"
import { Masking } from "../domain/settings.js"
import { forStorage } from "../domain/stored-run.js"
import { IN_PLACE, Records } from "../records/Records.js"
import { copiesOf } from "../sql/indexing/index-record.js"
import { inferSuite } from "../sql/indexing/suites.js"
import { RunIndex } from "../sql/RunIndex.js"
import { readHeader } from "../sql/reading/documents.js"

export interface Kept {
  readonly run: RunHeader
  readonly duplicate: boolean
}

/** A later look at an unfinished run replaces it. */
const outgrows = (draft: Draft, known: RunHeader): boolean =>
  known.status !== "complete" &&
  (draft.summary.attempts > known.summary.attempts || (known.status === "running" && draft.status !== "running"))

/** Gives a run its id and suite and keeps it, unless the project has a record of it already. */
export const keepRun = Effect.fnUntraced(function* (draft: Draft) {
  const index = yield* RunIndex
  const placed = yield* index.read(
    Effect.fnUntraced(function* ({ sql, runs }) {
      const [copy] = yield* copiesOf(sql, draft)
      const known = copy && (yield* readHeader(sql, copy.runId))
      const inPlace = copy?.rank === IN_PLACE
      if (known) return { known, inPlace, runId: known.runId, suite: (inPlace && draft.suite) || known.suite }
      const suite = draft.suite ?? (yield* inferSuite(sql, draft, runs))
      return { known, inPlace, runId: draft.runId ?? runIdAfter(draft, runs), suite }
    })
  )
  const { known, inPlace, runId, suite } = placed
  if (known && !inPlace && !outgrows(draft, known)) return { run: known, duplicate: true } satisfies Kept

  const { kind, schemaVersion } = draft
  const origin = { ...draft.origin, importedAt: new Date().toISOString() }
  const stored = forStorage(
    Object.assign({ kind, schemaVersion, runId, suite }, draft, { runId, suite, origin }),
    yield* Masking
  )
  const entry = yield* (yield* Records).keep(stored)
  // The record is safe. If the index can't take it now, the next call reads it from there.
  yield* Effect.ignore(index.add(entry, stored))
  return { run: stored.run, duplicate: inPlace } satisfies Kept
})
