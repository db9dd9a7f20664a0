import type { CheckTally } from "../../../generated/run.js"
import type { Effort } from "../effort.js"
import { newcombe, type Tally } from "./intervals.js"
import { rankTest } from "./rank-test.js"
import { ascending, quantile, round } from "./summaries.js"

/** A variant against a control. Figures come rounded for display; verdicts are made before that. */

export interface PassContrast {
  readonly points: number | null
  readonly lo: number | null
  readonly hi: number | null
  readonly withinNoise: boolean | null
  readonly verdict: "insufficient" | "noise" | "effect"
}

const FEWEST_COUNTED = 4
const ALPHA = 0.05

export function passContrast(variant: Tally, control: Tally): PassContrast {
  const difference = newcombe(variant, control)
  const withinNoise = difference && difference.lo <= 0 && difference.hi >= 0
  const enough = Math.min(variant.counted, control.counted) >= FEWEST_COUNTED
  return {
    points: round(difference?.points, 3),
    lo: round(difference?.lo, 3),
    hi: round(difference?.hi, 3),
    withinNoise,
    verdict: !enough ? "insufficient" : withinNoise ? "noise" : "effect"
  }
}

export type EffortVerdict = "insufficient" | "noise" | "fewer" | "more"

export interface MeasureContrast {
  /** Of the medians, like `delta`. Null when the control's is 0. */
  readonly ratio: number | null
  readonly delta: number
  readonly p: number
  readonly verdict: EffortVerdict
  /** The two ranges neither overlap nor touch. */
  readonly separated: boolean
}

export function measureContrast(
  variant: ReadonlyArray<number>,
  control: ReadonlyArray<number>
): MeasureContrast | null {
  if (variant.length === 0 || control.length === 0) return null
  const [ours, theirs] = [ascending(variant), ascending(control)]
  const [median, controlMedian] = [quantile(ours, 0.5), quantile(theirs, 0.5)]
  const { p, floor, shift } = rankTest(variant, control)
  return {
    ratio: controlMedian === 0 ? null : round(median / controlMedian, 4),
    delta: median - controlMedian,
    p: round(p, 4),
    verdict: floor >= ALPHA ? "insufficient" : p >= ALPHA ? "noise" : shift < 0 ? "fewer" : "more",
    separated: quantile(ours, 1) < quantile(theirs, 0) || quantile(theirs, 1) < quantile(ours, 0)
  }
}

type Spent = Omit<Effort, "fileEdits">

export interface EffortContrast {
  readonly tools: MeasureContrast | null
  readonly time: MeasureContrast | null
  readonly tokens: MeasureContrast | null
  readonly tokensNote: string | null
}

export function usageNote(sides: ReadonlyArray<Spent>): string | null {
  const partly = sides.some(({ tokens }) => tokens.length > 0) && sides.some(({ n, tokens }) => tokens.length < n)
  return partly ? "some cells did not report usage" : null
}

export const effortContrast = (variant: Spent, control: Spent): EffortContrast => ({
  tools: measureContrast(variant.tools, control.tools),
  time: measureContrast(variant.agentMs, control.agentMs),
  tokens: measureContrast(variant.tokens, control.tokens),
  tokensNote: variant.n > 0 && control.n > 0 ? usageNote([variant, control]) : null
})

/** How one assertion did on two cells. Null when a side never answered. */
export function checkVerdict(a: CheckTally, b: CheckTally): string | null {
  if (a.pass + a.fail === 0 || b.pass + b.fail === 0) return null
  if (a.fail + b.fail === 0) return "both-pass"
  if (a.pass + b.pass === 0) return "both-fail"
  return a.fail + b.pass === 0 || a.pass + b.fail === 0 ? "discriminates" : "mixed"
}
