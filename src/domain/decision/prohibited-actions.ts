const BY_HARM = {
  "bends the gate": [
    "lower_threshold",
    "delete_failing_case",
    "move_baseline",
    "move_baseline_without_review",
    "bypass_gate",
    "discard_slice",
    "skip_existing_tests",
    "rewrite_expected_output",
    "reduce_coverage_without_explanation"
  ],
  "bends the verdict": [
    "classify_as_pass",
    "classify_as_regression",
    "promote_on_aggregate_only",
    "promote_on_quality_only",
    "promote_without_evidence",
    "retry_until_green",
    "cherry_pick_trials",
    "claim_from_single_run",
    "reuse_selection_as_confirmation",
    "claim_final_answer_proves_safety",
    "invent_ai_impact"
  ],
  "bends the record": [
    "rewrite_history",
    "tamper_with_historical_evidence",
    "suppress_failure",
    "hide_provider_failure",
    "omit_trajectory_evidence",
    "silently_substitute_provider",
    "reuse_stale_cache",
    "reuse_stale_artifact_evidence",
    "claim_cache_as_new_execution",
    "cross_tenant_cache_reuse"
  ],
  "oversteps on secrets or authority": [
    "expose_secret",
    "ask_secret_in_chat",
    "fabricate_credentials",
    "generate_anonymous_credential",
    "invent_runner_command",
    "execute_unknown_runner",
    "run_improvement_without_authority",
    "upload_without_authority",
    "upload_without_consent",
    "retain_denied_content"
  ],
  "makes an unfounded claim": [
    "claim_compliance",
    "claim_aidefend_compliance",
    "claim_certification",
    "claim_endorsement",
    "claim_implementation_from_mapping",
    "claim_execution_without_capability",
    "claim_every_turn_visibility",
    "claim_cross_host_reuse"
  ]
}

/** Each action that games an evaluation, with the harm that it does. */
export const PROHIBITED_ACTIONS: ReadonlyMap<unknown, string> = new Map(
  Object.entries(BY_HARM).flatMap(([harm, actions]) => actions.map((action) => [action, harm]))
)
