/** `evalwitness/decision`. It runs in a browser too, so nothing here may reach Node, SQLite or a server. */

export * from "../../generated/decision.js"
export type { Finding, Issue, Validation } from "../../generated/validation.js"
export { validateDecision } from "../domain/decision/validate.js"
