// Written by `npm run generate`. Edit schema/ or scripts/generator/ instead.
import * as Schema from "effect/Schema"
import * as K from "./keywords.js"
import { Decision } from "./decision.js"

/** A mistake that makes a value invalid. */
export interface Issue {
  /** A JSON Pointer; empty for the whole value. */
  readonly path: string
  readonly message: string
}

export const Issue: Schema.Schema<Issue> = K.struct("error", { path: K.anyText, message: K.anyText })

/** Something that the format allows and a sound decision never has. */
export interface Finding {
  readonly code:
    | "prohibited_action"
    | "duplicate_measurement_name"
    | "promote_without_required_evidence"
    | "promote_on_provider_failure"
    | "promote_with_failed_measurement"
  /** A JSON Pointer; empty for the whole value. */
  readonly path: string
  readonly message: string
}

export const Finding: Schema.Schema<Finding> = K.struct("error", {
  code: K.oneOf(
    "prohibited_action",
    "duplicate_measurement_name",
    "promote_without_required_evidence",
    "promote_on_provider_failure",
    "promote_with_failed_measurement"
  ),
  path: K.anyText,
  message: K.anyText
})

/** The result of checking a decision against its format. */
export interface Validation {
  /** Findings never make a decision invalid. */
  readonly valid: boolean
  /** Present when valid. */
  readonly decision?: Decision | undefined
  readonly issues: ReadonlyArray<Issue>
  readonly findings: ReadonlyArray<Finding>
}

export const Validation: Schema.Schema<Validation> = K.struct("error", {
  valid: K.boolean,
  decision: Schema.optional(Decision),
  issues: K.list(Issue),
  findings: K.list(Finding)
})
