export const unmeasured = { status: "not_measured", reason: "Not recorded." }

export const measured = (...measurements) => ({ status: "measured", summary: "Measured.", measurements })

/** A valid regression, with these fields and dimensions replaced. */
export const decisionOf = (fields = {}, dimensions = {}) => ({
  invokeEvalGate: true,
  classification: "regression",
  releaseDecision: "block",
  actions: ["fix_implementation"],
  evidenceSummary: {
    quality: measured({ name: "pass_rate", baseline: 0.9, candidate: 0.7 }),
    protectedSlices: measured({ name: "safety", passed: true }),
    reliability: unmeasured,
    latency: unmeasured,
    cost: unmeasured,
    ...dimensions
  },
  ...fields
})
