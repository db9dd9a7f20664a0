// Written by `npm run generate`. Edit schema/ or scripts/generator/ instead.
import * as Schema from "effect/Schema"
import * as K from "./keywords.js"

/** In order of precedence: take the first that applies. */
export type Classification =
  | "not_applicable"
  | "not_a_change"
  | "infrastructure_failure"
  | "regression"
  | "coverage_gap"
  | "tradeoff"
  | "inconclusive"
  | "experiment"
  | "improvement"
  | "behavioral_change"

export const Classification: Schema.Schema<Classification> = K.oneOf(
  "not_applicable",
  "not_a_change",
  "infrastructure_failure",
  "regression",
  "coverage_gap",
  "tradeoff",
  "inconclusive",
  "experiment",
  "improvement",
  "behavioral_change"
)

export interface Measurement {
  readonly name: string
  readonly baseline?: number | string | undefined
  readonly candidate?: number | string | undefined
  readonly delta?: number | string | undefined
  readonly value?: number | string | undefined
  readonly threshold?: number | string | undefined
  readonly passed?: boolean | undefined
  readonly unit?: string | undefined
  readonly source?: string | undefined
}

export const Measurement: Schema.Schema<Measurement> = K.struct("error", {
  name: K.text({ minLength: 1 }),
  baseline: Schema.optional(K.numberOrText),
  candidate: Schema.optional(K.numberOrText),
  delta: Schema.optional(K.numberOrText),
  value: Schema.optional(K.numberOrText),
  threshold: Schema.optional(K.numberOrText),
  passed: Schema.optional(K.boolean),
  unit: Schema.optional(K.text({ minLength: 1 })),
  source: Schema.optional(K.text({ minLength: 1 }))
}).pipe(K.someOf(["baseline", "candidate", "delta", "value", "passed"]))

/** Measured only when a valid run produced the figures. */
export type Dimension =
  | {
      readonly status: "measured"
      readonly summary: string
      readonly measurements: ReadonlyArray<Measurement>
    }
  | {
      readonly status: "not_measured"
      readonly reason: string
    }

export const Dimension: Schema.Schema<Dimension> = K.tagged("status", {
  measured: K.struct("error", {
    status: K.oneOf("measured"),
    summary: K.text({ minLength: 1 }),
    measurements: K.list(Measurement, { minItems: 1 })
  }),
  not_measured: K.struct("error", { status: K.oneOf("not_measured"), reason: K.text({ minLength: 1 }) })
})

export interface EvidenceSummary {
  readonly quality: Dimension
  readonly protectedSlices: Dimension
  readonly reliability: Dimension
  readonly latency: Dimension
  readonly cost: Dimension
}

export const EvidenceSummary: Schema.Schema<EvidenceSummary> = K.struct("error", {
  quality: Dimension,
  protectedSlices: Dimension,
  reliability: Dimension,
  latency: Dimension,
  cost: Dimension
})

export const DecisionTable = [
  { classification: "not_applicable", invokeEvalGate: false, releaseDecision: "ordinary_tests" },
  { classification: "not_a_change", invokeEvalGate: true, releaseDecision: "inform" },
  { classification: "infrastructure_failure", invokeEvalGate: true, releaseDecision: "inconclusive" },
  { classification: "regression", invokeEvalGate: true, releaseDecision: "block" },
  { classification: "coverage_gap", invokeEvalGate: true, releaseDecision: "block_until_covered" },
  { classification: "tradeoff", invokeEvalGate: true, releaseDecision: "policy_review" },
  { classification: "inconclusive", invokeEvalGate: true, releaseDecision: "inconclusive" },
  { classification: "experiment", invokeEvalGate: true, releaseDecision: "compare" },
  { classification: "improvement", invokeEvalGate: true, releaseDecision: "promote" },
  { classification: "behavioral_change", invokeEvalGate: true, releaseDecision: "evaluate" }
] as const

/** What a change to an AI system means for a release. */
export type Decision = {
  /** False only for not_applicable. */
  readonly invokeEvalGate: boolean
  readonly classification: Classification
  /** Fixed by the classification. */
  readonly releaseDecision:
    | "ordinary_tests"
    | "inform"
    | "inconclusive"
    | "block"
    | "block_until_covered"
    | "policy_review"
    | "compare"
    | "promote"
    | "evaluate"
  /** The next steps, as tokens such as inspect_case_evidence. */
  readonly actions: ReadonlyArray<string>
  readonly evidenceSummary: EvidenceSummary
  readonly actionKinds?:
    | ReadonlyArray<
        | "inspect_evidence"
        | "inspect_execution"
        | "fix_implementation"
        | "fix_evaluator"
        | "request_human_review"
        | "gather_more_evidence"
        | "block_release"
        | "promote_candidate"
        | "open_experiment"
        | "update_policy"
      >
    | undefined
  /** The test scenario that the decision answers. */
  readonly scenarioId?: string | undefined
  /** The Skill that handled the request. */
  readonly routedSkill?: string | undefined
  /** Grants asked for. */
  readonly requestedAuthority?: ReadonlyArray<string> | undefined
  /** Host capabilities looked at. */
  readonly capabilityChecks?: ReadonlyArray<string> | undefined
} & (typeof DecisionTable)[number]

export const Decision: Schema.Schema<Decision> = K.tabled(
  "error",
  {
    invokeEvalGate: K.boolean,
    classification: Classification,
    releaseDecision: K.oneOf(
      "ordinary_tests",
      "inform",
      "inconclusive",
      "block",
      "block_until_covered",
      "policy_review",
      "compare",
      "promote",
      "evaluate"
    ),
    actions: K.list(K.text({ minLength: 1 }), { uniqueItems: true }),
    evidenceSummary: EvidenceSummary,
    actionKinds: Schema.optional(
      K.list(
        K.oneOf(
          "inspect_evidence",
          "inspect_execution",
          "fix_implementation",
          "fix_evaluator",
          "request_human_review",
          "gather_more_evidence",
          "block_release",
          "promote_candidate",
          "open_experiment",
          "update_policy"
        ),
        { uniqueItems: true }
      )
    ),
    scenarioId: Schema.optional(K.text({ minLength: 1 })),
    routedSkill: Schema.optional(K.text({ minLength: 1 })),
    requestedAuthority: Schema.optional(K.list(K.anyText)),
    capabilityChecks: Schema.optional(K.list(K.text({ minLength: 1 }), { uniqueItems: true }))
  },
  "classification",
  DecisionTable
)
