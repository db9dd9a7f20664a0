import type { Decision } from "../../../generated/decision.js"
import type { DecisionDraftOutput } from "../../../generated/local-tools.js"
import { sortBy } from "../collections.js"
import { verdictFor } from "../decision/verdicts.js"
import type { Classified } from "./classify.js"
import { explain } from "./explain.js"
import { unfairness } from "./fairness.js"
import { evidenceSummaryOf } from "./figures.js"
import { nextStep } from "./next-step.js"
import { RULES } from "./rules.js"

export type Drafted = Omit<DecisionDraftOutput, "base" | "head">

export function draftOf(classified: Classified, reason?: string): Drafted {
  const { rule, assessment } = classified
  const [classification, exitCode, ...actions] = RULES[rule]
  return {
    rule,
    explanation: explain(classified, reason),
    next: nextStep(classified),
    exitCode,
    decision: { ...verdictFor(classification), actions, evidenceSummary: evidenceSummaryOf(assessment) },
    warnings: assessment && rule !== "no_change" ? unfairness(assessment) : []
  }
}

/** The decision with only `n` of its slices, failing ones first, and the runs named once. */
export function withFewerSlices(decision: Decision, n: number): Decision {
  const { protectedSlices } = decision.evidenceSummary
  if (protectedSlices.status === "not_measured") return decision
  const measurements = sortBy(protectedSlices.measurements, ({ passed }) => Number(passed))
    .slice(0, n)
    .map(({ source, ...measurement }) => measurement)
  return {
    ...decision,
    evidenceSummary: { ...decision.evidenceSummary, protectedSlices: { ...protectedSlices, measurements } }
  }
}

/** More than any budget holds. */
export const MOST_SLICES = 200
