import * as Either from "effect/Either"
import { combineRuns } from "../domain/parts/combine-runs.js"
import { isSamePart, partsOf, splitRun } from "../domain/parts/run-parts.js"
import type { Draft } from "../domain/run.js"
import { count, sum } from "../helpers/collections.js"
import { plural } from "../helpers/text.js"
import { withJunitNames } from "./junit/merge.js"
import { withWarnings } from "./origin.js"
import { traitsOf } from "./traits.js"

const cellsIn = ({ evals }: Draft): number => sum(evals.map(({ cells }) => cells.length))

/** Of two files of one run, such as before and after its errors were retried, the one with more verdicts counts. */
function withoutCopies(files: ReadonlyArray<Draft>): Array<Draft> {
  const worth = ({ summary, origin }: Draft): number => 2 * (summary.pass + summary.fail) + (origin?.runnerId ? 1 : 0)
  const kept: Array<Draft> = []
  for (const file of files) {
    const at = kept.findIndex((other) => partsOf(other).some((a) => partsOf(file).some((b) => isSamePart(a, b))))
    const copy = kept[at]
    if (!copy) kept.push(file)
    else if (worth(file) > worth(copy) || (worth(file) === worth(copy) && file.summary.fail > copy.summary.fail))
      kept[at] = file
  }
  return kept
}

/** The files of one run, in one format, as that run. Left is why they are not one run. */
export function mergeFiles(files: readonly [Draft, ...Array<Draft>]): Either.Either<Draft, string> {
  const pieces = withoutCopies(files.flatMap(splitRun))
  const [first = files[0], ...others] = pieces
  if (others.length === 0) return Either.right(first)
  return Either.map(combineRuns([first, ...others], traitsOf(first)), (merged) => {
    if (merged.format === "junit") return withJunitNames(merged, pieces)
    if (cellsIn(merged) === sum(pieces.map(cellsIn))) return merged
    const repeated = count(merged.evals, ({ attempts }) =>
      attempts.some((a) => attempts.some((b) => a.cell === b.cell && a.part !== b.part))
    )
    const warning = `More than one of the merged files ran ${plural(repeated, "eval")}: every attempt counts. Add a rerun with --add-to instead.`
    return { ...merged, origin: withWarnings(merged.origin ?? {}, [warning]) }
  })
}
