/** `evalwitness/decision/effect-schema`, for programs on the standalone `@effect/schema`. */

export * from "../../generated/effect-schema/decision.js"
