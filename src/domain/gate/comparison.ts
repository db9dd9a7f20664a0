import { distinct } from "../collections.js"
import { type Pairing, pairCells, pairEvals } from "../pairing.js"
import type { Tally } from "../statistics/intervals.js"
import { type CellEvidence, cellsOf, type EvalEvidence, type History, type RunEvidence } from "./evidence.js"
import { type Policy, type Slice, slicesOf } from "./policy.js"

/** Two runs laid side by side, before anything is tested. */

export interface HeadCell {
  readonly evalId: string
  readonly slices: ReadonlyArray<Slice>
  readonly base: CellEvidence | undefined
  readonly head: CellEvidence
}

/** A cell that both runs counted attempts of. */
export interface CellPair extends HeadCell {
  readonly base: CellEvidence
  readonly earlier: ReadonlyArray<Tally>
}

export interface Comparison {
  readonly policy: Policy
  readonly base: RunEvidence | null
  readonly head: RunEvidence
  readonly slices: ReadonlyArray<Slice>
  readonly evals: Pairing<EvalEvidence>
  readonly cells: ReadonlyArray<HeadCell>
  readonly pairs: ReadonlyArray<CellPair>
}

const variantsOf = (run: RunEvidence | null): number => (run ? distinct(cellsOf(run).map(({ key }) => key)).length : 0)

export function comparisonOf(
  base: RunEvidence | null,
  head: RunEvidence,
  history: History,
  policy: Policy
): Comparison {
  const slices = slicesOf(policy, [...(base?.evals ?? []), ...head.evals])
  const evals = pairEvals(base?.evals ?? [], head.evals)
  // One model swapped for another is a change to judge, not one cell gone and another new.
  const byEval = variantsOf(base) === 1 && variantsOf(head) === 1

  const cells = evals.heads.flatMap(([before, after]) => {
    // Taking an eval's tag away doesn't take it out of its slice.
    const within = slices.filter(({ holds }) => holds(after) || (before && holds(before)))
    return pairCells(before?.cells ?? [], after.cells).heads.map(
      ([same, cell]): HeadCell => ({
        evalId: after.id,
        slices: within,
        base: byEval ? before?.cells[0] : same,
        head: cell
      })
    )
  })
  const pairs = cells.flatMap(({ evalId, slices, base, head }) =>
    base?.counted && head.counted ? [{ evalId, slices, base, head, earlier: history.get(base.series) ?? [] }] : []
  )
  return { policy, base, head, slices, evals, cells, pairs }
}

export const rateOf = ({ pass, counted }: Tally): number => pass / counted

export const hasFallen = ({ base, head }: Pick<CellPair, "base" | "head">): boolean => rateOf(head) < rateOf(base)
