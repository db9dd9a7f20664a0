import type { DecisionDraftOutput } from "../../../generated/local-tools.js"
import { COLUMNS, evidenceRows, runsCompared } from "../../domain/gate/comment.js"
import { BLOCKED, headline, PASS } from "../../domain/gate/rules.js"
import { paint, paragraphs, table, wrapped } from "../terminal.js"

export function gateScreen(draft: DecisionDraftOutput): string {
  const { decision, exitCode, rule, explanation, next, head } = draft
  const tone = exitCode === BLOCKED ? "red" : exitCode === PASS ? "green" : "yellow"
  return paragraphs(
    `${paint("bold", paint(tone, headline(draft)))}  ${decision.classification} → ${decision.releaseDecision}  ${paint("dim", rule)}`,
    wrapped(explanation),
    head && table(COLUMNS, evidenceRows(draft), (cell) => (cell.endsWith("fails") ? paint("red", cell) : cell)),
    wrapped(`Next: ${next}`),
    head && paint("dim", wrapped(runsCompared(draft, String)))
  )
}
