import type { DecisionDraftOutput } from "../../../generated/local-tools.js"
import { headline, NEEDS_A_LOOK, PASS } from "./rules.js"

/** Turns a pass into "needs a look", for a reason of the caller's. The decision stays as the records give it. */
export function heldPass(draft: DecisionDraftOutput, explanation: string, next = draft.next): DecisionDraftOutput {
  const held = { ...draft, exitCode: NEEDS_A_LOOK, explanation, next }
  return { ...held, headline: headline(held) }
}

/** The verdict under `--strict`. */
export const strictly = (draft: DecisionDraftOutput): DecisionDraftOutput =>
  draft.exitCode !== PASS || draft.decision.releaseDecision === "promote"
    ? draft
    : heldPass(draft, `${draft.explanation} With --strict, only promote passes.`)
