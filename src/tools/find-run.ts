import * as Either from "effect/Either"
import { NotFound } from "../domain/errors.js"
import { resolveRun } from "../domain/references.js"
import type { IndexedRun } from "../sql/index-state.js"
import type { Snapshot } from "../sql/RunIndex.js"

/** An error has no `warnings`, so its message carries them: the run that was asked for may be a skipped file. */
export const findRun = (
  { runs, warnings }: Snapshot,
  reference: string | undefined
): Either.Either<IndexedRun, NotFound> =>
  Either.mapLeft(
    resolveRun(runs, reference),
    ({ message }) => new NotFound({ message: [message, ...warnings.slice(0, 3)].join("\n") })
  )
