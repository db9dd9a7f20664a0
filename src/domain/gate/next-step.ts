import type { Rule } from "../../../generated/local-tools.js"
import { distinct, present, sum } from "../collections.js"
import { normalTail } from "../statistics/normal.js"
import { round } from "../statistics/summaries.js"
import type { Assessment, Classified } from "./classify.js"
import { rateOf } from "./comparison.js"
import type { CellEvidence } from "./evidence.js"
import { excessPasses } from "./exact-tests.js"
import { inDoubt } from "./explain.js"
import { hasFailed, qualityFell, qualityOf, SHARES } from "./quality.js"
import { names } from "./wording.js"

/** The smallest fall in pass rate, spread over steady cells, that the suite's test would have found amid this noise. */
function smallestFall({ pairs, policy }: Assessment): number | null {
  const [before, after] = [sum(pairs.map(({ base }) => base.counted)), sum(pairs.map(({ head }) => head.counted))]
  if (policy.deterministic) return after > 0 ? 1 / after : null
  const { variance } = excessPasses(pairs)
  // One more failure in a steady cell moves the test by the baseline's share of its attempts.
  const share = before / (before + after)
  for (let fails = 1; fails <= after; fails++) {
    const z = (fails * share - 0.5) / Math.sqrt(variance + fails * share * (1 - share))
    if (normalTail(z) <= policy.alpha * SHARES.suite) return fails / after
  }
  return null
}

function sensitivity(assessment: Assessment): string {
  const fall = smallestFall(assessment)
  return fall === null
    ? "These runs have too few attempts to detect any fall. Run each eval more times."
    : `These runs could detect an overall fall of about ${round(fall * 100, 1)} points or more; more attempts would show smaller ones.`
}

const REPEATS = [3, 5, 8, 10, 20, 50]

/** The fewest attempts at which the cells in doubt, keeping their rates, would be a regression. */
function settling(assessment: Assessment): string {
  const doubtful = new Set(inDoubt(assessment))
  const scaled = (cell: CellEvidence, counted: number): CellEvidence =>
    counted > cell.counted ? { ...cell, counted, pass: Math.round(rateOf(cell) * counted) } : cell
  const settles = (repeats: number): boolean => {
    const pairs = assessment.pairs.map((pair) =>
      doubtful.has(pair) ? { ...pair, base: scaled(pair.base, repeats), head: scaled(pair.head, repeats) } : pair
    )
    const quality = qualityOf({ ...assessment, pairs })
    return qualityFell(quality) || quality.slices.some(hasFailed)
  }
  const evals = names(distinct([...doubtful].map(({ evalId }) => evalId)))
  return `To settle it, run ${evals} ${REPEATS.find(settles) ?? "more than 50"} times each, on the baseline and the candidate, as part of the suite. If outcomes never vary, set policy.deterministic.`
}

const STEPS: Readonly<Partial<Record<Rule, string>>> = {
  declared_not_applicable: "Run the ordinary tests.",
  no_change: "Nothing to do.",
  planned: "Run the evals on both sides and import the results.",
  not_evaluated: "Run the evals, then `evalwitness import` their results.",
  run_invalid: "Mend what stopped the run, and run the whole suite again.",
  unfinished: "Wait for the run to end, then ask again.",
  no_baseline:
    "Run the same evals on the version to compare with, or accept this run with `evalwitness baseline accept`."
}

const MEND = "Mend what broke, and run the suite again."

const BEFORE_SENSITIVITY: Readonly<Partial<Record<Rule, string>>> = {
  slice_failed: MEND,
  quality_fell: MEND,
  cost_or_latency_rose: "Undo the rise, or have the policy's owner allow it.",
  coverage_lost: "Run what is missing, or accept a new baseline and say why it went.",
  tradeoff: "Ask the owner whether the gain is worth it.",
  no_protected_slice: "Tag the evals that must never break, or set policy.protectedSlices."
}

export function nextStep({ rule, assessment }: Classified): string {
  if (!assessment || STEPS[rule]) return STEPS[rule] ?? ""
  if (rule === "fall_unconfirmed") return settling(assessment)
  if (assessment.pairs.length === 0) return "Mend what is named here, and run the suite again."
  return present([BEFORE_SENSITIVITY[rule], sensitivity(assessment)]).join(" ")
}
