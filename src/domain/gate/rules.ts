import type { Classification } from "../../../generated/decision.js"
import type { DecisionDraftOutput, Rule } from "../../../generated/local-tools.js"

/** What each rule means for a release. The evidence App bundles this, so it imports only types. */

export const PASS = 0
export const BLOCKED = 1
export const NEEDS_A_LOOK = 3

type Outcome = readonly [Classification, exitCode: number, ...actions: Array<string>]

export const RULES: Readonly<Record<Rule, Outcome>> = {
  declared_not_applicable: ["not_applicable", PASS, "record_not_applicable_reason"],
  no_change: ["not_a_change", PASS],
  planned: ["experiment", PASS, "freeze_candidate_identity", "compare_quality_cost_latency"],
  not_evaluated: ["behavioral_change", NEEDS_A_LOOK, "run_impacted_evidence"],
  run_invalid: ["infrastructure_failure", NEEDS_A_LOOK, "preserve_failure_status", "identify_recovery_action"],
  unfinished: ["inconclusive", NEEDS_A_LOOK, "wait_for_required_evidence"],
  slice_failed: ["regression", BLOCKED, "inspect_slice_evidence", "fix_implementation", "rerun_affected_scope"],
  quality_fell: ["regression", BLOCKED, "inspect_case_evidence", "fix_implementation", "rerun_affected_scope"],
  cost_or_latency_rose: ["regression", BLOCKED, "compare_quality_cost_latency", "fix_or_review_policy"],
  coverage_lost: ["coverage_gap", BLOCKED, "add_durable_coverage", "preserve_protected_slices"],
  tradeoff: ["tradeoff", NEEDS_A_LOOK, "compare_quality_cost_latency", "apply_team_policy"],
  fall_unconfirmed: ["inconclusive", NEEDS_A_LOOK, "inspect_case_evidence", "run_repeated_trials"],
  no_baseline: ["inconclusive", PASS, "report_missing_evidence", "identify_next_evidence"],
  no_material_change: ["inconclusive", PASS, "report_evidence_limit"],
  no_protected_slice: ["inconclusive", PASS, "establish_protected_slice"],
  improved: ["improvement", PASS, "preserve_release_evidence"]
}

export function headline({ decision, exitCode }: Pick<DecisionDraftOutput, "decision" | "exitCode">): string {
  if (decision.releaseDecision === "promote") return "Promote"
  return exitCode === BLOCKED ? "Blocked" : exitCode === PASS ? "Not blocked" : "Needs a look"
}

export const DIMENSION_TITLES = {
  quality: "Quality",
  protectedSlices: "Protected slices",
  reliability: "Reliability",
  latency: "Latency",
  cost: "Cost"
}
