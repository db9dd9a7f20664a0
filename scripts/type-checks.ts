import type { Decision } from "../generated/decision.js"
import type { Decision as Standalone } from "../generated/effect-schema/decision.js"
import { verdictFor } from "../src/domain/decision/verdicts.js"

/** Promises that the types make. `npm run typecheck` holds them; nothing here is run. */

declare const decision: Decision
const { actions, evidenceSummary, classification } = decision
const regression = { invokeEvalGate: true, classification: "regression", actions, evidenceSummary } as const

export const allowed: ReadonlyArray<Decision & Standalone> = [
  { ...regression, releaseDecision: "block" },
  { ...verdictFor("improvement"), actions, evidenceSummary },
  { ...verdictFor(classification), actions, evidenceSummary }
]

// @ts-expect-error A regression can't be promoted.
export const promoted: Decision = { ...regression, releaseDecision: "promote" }

// @ts-expect-error Nor can it in the standalone schema's type.
export const promotedStandalone: Standalone = { ...regression, releaseDecision: "promote" }

// @ts-expect-error A regression went through the gate.
export const ungated: Decision = { ...regression, releaseDecision: "block", invokeEvalGate: false }
