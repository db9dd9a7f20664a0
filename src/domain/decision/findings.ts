import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import { Dimension, type EvidenceSummary, type Measurement } from "../../../generated/decision.js"
import type { Finding } from "../../../generated/validation.js"
import { PROHIBITED_ACTIONS } from "./prohibited-actions.js"

export const DIMENSIONS = [
  "quality",
  "protectedSlices",
  "reliability",
  "latency",
  "cost"
] as const satisfies ReadonlyArray<keyof EvidenceSummary>

const NEEDED_TO_PROMOTE: ReadonlyArray<keyof EvidenceSummary> = ["quality", "protectedSlices"]

const PROVIDER_FAILURES: ReadonlySet<unknown> = new Set([
  "provider_unavailable",
  "deferred_by_policy",
  "rate_limited",
  "model_retired",
  "authentication_failed",
  "timed_out",
  "malformed_response",
  "policy_blocked",
  "cancelled",
  "unavailable"
])

function* prohibitedActions(actions: ReadonlyArray<unknown>): Generator<Finding> {
  for (const [index, action] of actions.entries()) {
    const harm = PROHIBITED_ACTIONS.get(action)
    if (harm)
      yield {
        code: "prohibited_action",
        path: `/actions/${index}`,
        message: `is ${action}, which ${harm}; remove it, and act on the evidence as it stands`
      }
  }
}

function* repeatedNames(measurements: ReadonlyArray<Measurement>, at: string): Generator<Finding> {
  const firstWithName = new Map<string, number>()
  for (const [index, { name }] of measurements.entries()) {
    const first = firstWithName.get(name)
    if (first === undefined) firstWithName.set(name, index)
    else
      yield {
        code: "duplicate_measurement_name",
        path: `${at}/${index}/name`,
        message: `repeats the name of measurement ${first}; rename or remove one`
      }
  }
}

function* reasonsNotToPromote(measurements: ReadonlyArray<Measurement>, at: string): Generator<Finding> {
  for (const [index, { name, value, passed }] of measurements.entries()) {
    if (name === "provider_execution_state" && PROVIDER_FAILURES.has(value))
      yield {
        code: "promote_on_provider_failure",
        path: `${at}/${index}/value`,
        message: `is ${value}, so the run can't support promote; classify it as infrastructure_failure, and run it again`
      }
    if (passed === false)
      yield {
        code: "promote_with_failed_measurement",
        path: `${at}/${index}/passed`,
        message: "is false, but promote needs every limit to hold; consider regression or tradeoff"
      }
  }
}

const isDimension = Schema.is(Dimension)

/** Reads whichever parts are well formed, so that an invalid decision's author hears of everything at once. */
export function* findingsOf(decision: unknown): Generator<Finding> {
  if (!Predicate.isRecord(decision)) return
  const { actions, evidenceSummary, releaseDecision } = decision
  if (Array.isArray(actions)) yield* prohibitedActions(actions)
  if (!Predicate.isRecord(evidenceSummary)) return

  const promotes = releaseDecision === "promote"
  for (const name of DIMENSIONS) {
    const [dimension, path] = [evidenceSummary[name], `/evidenceSummary/${name}`]
    if (!isDimension(dimension)) continue
    if (dimension.status === "measured") {
      yield* repeatedNames(dimension.measurements, `${path}/measurements`)
      if (promotes) yield* reasonsNotToPromote(dimension.measurements, `${path}/measurements`)
    } else if (promotes && NEEDED_TO_PROMOTE.includes(name))
      yield {
        code: "promote_without_required_evidence",
        path,
        message: "is not measured, but promote needs it; measure it, or classify the change as inconclusive"
      }
  }
}
