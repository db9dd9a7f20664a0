import { count, groupBy, present } from "../collections.js"
import { latencyOf } from "../effort.js"
import { seriesOf } from "../identity.js"
import { type Cell, type Eval, type RunHeader, totalTokens } from "../run.js"
import type { Tally } from "../statistics/intervals.js"

/** All that the gate needs of a run, which is little enough to hold for any size of run. */

export interface CellEvidence extends Tally, Pick<Cell, "key" | "harness" | "prompt" | "fingerprintParts"> {
  readonly series: number
  readonly errors: number
  readonly cached: number
  readonly latencies: ReadonlyArray<number>
  readonly costs: ReadonlyArray<number>
  readonly tokens: ReadonlyArray<number>
}

export interface EvalEvidence extends Pick<Eval, "key" | "id" | "tags" | "sources" | "outcome"> {
  readonly cells: ReadonlyArray<CellEvidence>
}

export interface RunEvidence extends Pick<RunHeader, "runId" | "suite" | "status" | "summary" | "stack"> {
  readonly evals: ReadonlyArray<EvalEvidence>
}

/** A cell's tallies in the runs before the baseline, newest first, by its series. */
export type History = ReadonlyMap<number, ReadonlyArray<Tally>>

export function evalEvidence(suite: string, { key, id, tags, sources, outcome, cells, attempts }: Eval): EvalEvidence {
  const byCell = groupBy(
    attempts.filter(({ outcome }) => outcome !== "skipped"),
    ({ cell }) => cell
  )
  const cellEvidence = (cell: Cell): CellEvidence => {
    const tries = byCell.get(cell.key) ?? []
    return {
      key: cell.key,
      harness: cell.harness,
      prompt: cell.prompt,
      fingerprintParts: cell.fingerprintParts,
      series: seriesOf(suite, key, cell.key),
      pass: cell.pass,
      counted: cell.pass + cell.fail,
      errors: cell.infraError,
      cached: count(tries, ({ cached }) => cached === true),
      latencies: present(tries.map(latencyOf)),
      costs: present(tries.map(({ costUsd }) => costUsd)),
      tokens: present(tries.map(({ usage }) => totalTokens(usage)))
    }
  }
  return { key, id, tags, sources, outcome, cells: cells.map(cellEvidence) }
}

export const cellsOf = ({ evals }: RunEvidence): Array<CellEvidence> => evals.flatMap(({ cells }) => cells)

/** How many of an eval's cells were not wholly skipped. */
export const cellsRun = ({ cells }: EvalEvidence): number => count(cells, ({ counted, errors }) => counted + errors > 0)

type Counts = Pick<RunHeader["summary"], "pass" | "fail" | "infraError">

export const errorRate = ({ pass, fail, infraError }: Counts): number | null =>
  pass + fail + infraError > 0 ? infraError / (pass + fail + infraError) : null

/** Why a run says nothing about quality, if that is so. */
export function invalidity(status: string, counts: Counts, maxErrorRate: number): string | undefined {
  const { pass, fail, infraError } = counts
  if (status !== "complete" && status !== "running") return `did not finish (its status is ${status})`
  if (pass + fail === 0) return "has no attempt that passed or failed"
  return (errorRate(counts) ?? 0) > maxErrorRate
    ? `had an infrastructure error in ${infraError} of ${pass + fail + infraError} attempts, above maxErrorRate`
    : undefined
}
