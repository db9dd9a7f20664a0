import type { Rule } from "../../../generated/local-tools.js"
import { distinct, present } from "../collections.js"
import { oneLine, percent, plural } from "../text.js"
import { type Assessment, type Classified, fellPastTolerance, movements } from "./classify.js"
import { type CellPair, hasFallen, rateOf } from "./comparison.js"
import { hasFailed, type SliceResult } from "./quality.js"
import type { Movement } from "./spending.js"
import { change, evalsOf, names, passes } from "./wording.js"

/** Why a rule decided, naming the evals and slices that did it. */

type Sentences = ReadonlyArray<string | false>

const SLICES_EXPLAINED = 3

function failedSlice({ slice, pairs, cells, fell, underMinimum }: SliceResult): string {
  const failing = distinct(cells.flatMap(({ evalId, head }) => (head.pass < head.counted ? [evalId] : [])))
  const how = present([
    fell ? `fell beyond noise, ${passes(pairs)}` : null,
    underMinimum ? `is under its minPassRate of ${percent(slice.minPassRate ?? 0)}` : null
  ])
  return `The protected slice ${oneLine(slice.name, 80)} ${how.join(" and ")}: ${fell ? evalsOf(pairs.filter(hasFallen)) : names(failing)}.`
}

const UNITS = { "median latency": "ms", "mean cost": "usd", "mean token use": "count" } as const

function moved({ what, before, after }: Movement): string {
  const size = before > 0 ? ` by ${percent(Math.abs(after / before - 1))}` : ""
  return `On the cells that both runs measured, the ${what} ${after > before ? "rose" : "fell"}${size}, ${change({ baseline: before, candidate: after }, UNITS[what])}.`
}

const overall = ({ quality }: Assessment): string => `The overall pass rate went ${change(quality, "rate")}.`

const costs = (assessment: Assessment): Sentences => movements(assessment, "worse").map(moved)

const gains = (assessment: Assessment): Sentences => [
  assessment.quality.rose &&
    `The pass rate rose beyond noise, ${change(assessment.quality, "rate")}: ${evalsOf(assessment.pairs.filter(({ base, head }) => rateOf(head) > rateOf(base)))}.`,
  ...movements(assessment, "better").map(moved)
]

function falls(assessment: Assessment): Sentences {
  const { quality, pairs } = assessment
  const others = quality.fellAlone.filter((pair) => !quality.broken.includes(pair))
  if (quality.suiteFell)
    return [`The pass rate fell beyond noise, ${change(quality, "rate")}: ${evalsOf(pairs.filter(hasFallen))}.`]
  return [
    quality.broken.length > 0 &&
      `${plural(quality.broken.length, "cell")} went from all passes to all failures, too many to be chance: ${evalsOf(quality.broken)}.`,
    others.length > 0 && `Given its record, each of these fell beyond noise: ${evalsOf(others)}.`,
    overall(assessment)
  ]
}

export const inDoubt = (assessment: Assessment): ReadonlyArray<CellPair> =>
  fellPastTolerance(assessment) ? assessment.pairs.filter(hasFallen) : assessment.firstFailures

const WITH_RUNS: Readonly<Partial<Record<Rule, (assessment: Assessment) => Sentences>>> = {
  no_change: () => ["The candidate is the baseline, so nothing changed."],
  run_invalid: ({ invalid }) => [...invalid, "That says nothing about quality, good or bad."],
  unfinished: () => ["The candidate is still running."],
  slice_failed: (assessment) => [
    ...assessment.quality.slices.filter(hasFailed).slice(0, SLICES_EXPLAINED).map(failedSlice),
    assessment.pairs.length > 0 && overall(assessment),
    ...costs(assessment)
  ],
  quality_fell: (assessment) => [...falls(assessment), ...costs(assessment)],
  cost_or_latency_rose: (assessment) => [...costs(assessment), "Nothing got better beyond noise."],
  coverage_lost: ({ emptySlices, lostEvals }) => [
    emptySlices.length > 0 && `No attempt was counted in the protected slice ${names(emptySlices)}.`,
    lostEvals.length > 0 && `These evals were protected or failing, and are now absent or skipped: ${names(lostEvals)}.`
  ],
  tradeoff: (assessment) => [...costs(assessment), ...gains(assessment), "An owner must weigh one against the other."],
  fall_unconfirmed: (assessment) => [
    fellPastTolerance(assessment)
      ? `The pass rate fell past qualityTolerance, ${change(assessment.quality, "rate")}: ${evalsOf(inDoubt(assessment))}.`
      : `These have no failure on record, and fail now: ${evalsOf(inDoubt(assessment))}.`,
    "With so few attempts, noise could explain it."
  ],
  no_baseline: ({ base }) => [
    base ? "The two runs have no counted cell in common." : "This suite has no earlier run to compare with."
  ],
  no_material_change: (assessment) => ["Nothing moved beyond noise.", overall(assessment)],
  no_protected_slice: (assessment) => [...gains(assessment), "No protected slice was measured, which promote needs."],
  improved: (assessment) => [...gains(assessment), "Every protected slice and limit holds."]
}

const WITHOUT_RUNS: Readonly<Partial<Record<Rule, string>>> = {
  no_change: "The caller says that this is only a question, so nothing is being released.",
  planned: "The caller says that a comparison is planned, and there is no run of it yet.",
  not_evaluated: "There is no run to judge."
}

export function explain({ rule, assessment }: Classified, reason = ""): string {
  if (assessment) return (WITH_RUNS[rule]?.(assessment) ?? []).filter(Boolean).join(" ")
  return WITHOUT_RUNS[rule] ?? `The caller says that this change can't alter AI behaviour: ${oneLine(reason, 500)}`
}
