export interface CellTally {
  readonly pass: number
  readonly fail: number
  readonly infraError: number
}

export type CellStatus = "new" | "ongoing" | "flaky"

/** This run and the nine before it. */
export const RUNS_JUDGED = 10

export const failed = ({ fail, infraError }: CellTally): boolean => fail + infraError > 0

/** The status of a failing cell, given its earlier runs, newest first. */
export function cellStatus(cell: CellTally, earlier: ReadonlyArray<CellTally>): CellStatus {
  const outcomes = [cell, ...earlier].slice(0, RUNS_JUDGED).map(failed)
  const changes = outcomes.filter((outcome, at) => at > 0 && outcome !== outcomes[at - 1]).length
  if (cell.pass > 0 || changes >= 2) return "flaky"
  return outcomes[1] ? "ongoing" : "new"
}
