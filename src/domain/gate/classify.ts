import type { DecisionDraftInput, Rule } from "../../../generated/local-tools.js"
import { present } from "../collections.js"
import { type CellPair, type Comparison, comparisonOf } from "./comparison.js"
import { type History, invalidity, type RunEvidence } from "./evidence.js"
import type { Policy } from "./policy.js"
import {
  type Coverage,
  coverageOf,
  exceeds,
  firstFailures,
  hasFailed,
  type Quality,
  qualityFell,
  qualityOf
} from "./quality.js"
import { type Movement, spendingOf } from "./spending.js"

/** The one classifier behind the gate, the draft, verification and run.explain. */

export type Intent = Pick<DecisionDraftInput, "intent" | "reason">

export interface GateInput extends Intent {
  readonly base: RunEvidence | null
  readonly head: RunEvidence | null
  readonly history: History
  readonly policy: Policy
}

export interface Assessment extends Comparison, Coverage {
  /** One sentence for each run that says nothing about quality. */
  readonly invalid: ReadonlyArray<string>
  readonly quality: Quality
  readonly firstFailures: ReadonlyArray<CellPair>
  readonly latency: Movement | null
  readonly cost: Movement | null
}

function assess(base: RunEvidence | null, head: RunEvidence, history: History, policy: Policy): Assessment {
  const comparison = comparisonOf(base, head, history, policy)
  const invalid = Object.entries({ candidate: head, baseline: base }).flatMap(([role, run]) => {
    const reason = run && invalidity(run.status, run.summary, policy.maxErrorRate)
    return reason ? [`The ${role} ${reason}.`] : []
  })
  return {
    ...comparison,
    ...coverageOf(comparison),
    ...spendingOf(comparison),
    invalid,
    quality: qualityOf(comparison),
    firstFailures: firstFailures(comparison)
  }
}

export const movements = ({ latency, cost }: Assessment, direction: Movement["direction"]): Array<Movement> =>
  present([latency, cost]).filter((movement) => movement.direction === direction)

export const fellPastTolerance = ({ quality: { baseline, candidate }, policy }: Assessment): boolean =>
  baseline !== null && candidate !== null && exceeds(baseline - candidate, policy.qualityTolerance)

/** The first rule that matches decides. */
function ruleFor(assessment: Assessment): Rule {
  const { quality } = assessment
  const spendsMore = movements(assessment, "worse").length > 0
  const gained = quality.rose || movements(assessment, "better").length > 0
  if (assessment.invalid.length > 0) return "run_invalid"
  if (assessment.head.status === "running") return "unfinished"
  if (quality.slices.some(hasFailed)) return "slice_failed"
  if (qualityFell(quality)) return "quality_fell"
  if (spendsMore && !gained) return "cost_or_latency_rose"
  if (assessment.emptySlices.length + assessment.lostEvals.length > 0) return "coverage_lost"
  if (spendsMore) return "tradeoff"
  if (fellPastTolerance(assessment) || assessment.firstFailures.length > 0) return "fall_unconfirmed"
  if (assessment.pairs.length === 0) return "no_baseline"
  if (!gained) return "no_material_change"
  return quality.slices.some(({ candidate }) => candidate !== null) ? "improved" : "no_protected_slice"
}

export interface Classified {
  readonly rule: Rule
  /** Null when no run is being judged. */
  readonly assessment: Assessment | null
}

export function classify({ base, head, history, policy, intent, reason }: GateInput): Classified {
  if (intent === "not_applicable" && reason?.trim()) return { rule: "declared_not_applicable", assessment: null }
  if (intent === "question") return { rule: "no_change", assessment: null }
  if (!head) return { rule: intent === "planned" ? "planned" : "not_evaluated", assessment: null }
  const assessment = assess(base, head, history, policy)
  return { rule: base?.runId === head.runId ? "no_change" : ruleFor(assessment), assessment }
}
