import type { DecisionDraftOutput } from "../../../generated/local-tools.js"
import { DIMENSIONS } from "../decision/findings.js"
import { code, prose, table } from "../markdown.js"
import { DIMENSION_TITLES, headline } from "./rules.js"
import { formatted, type Unit } from "./wording.js"

/** A draft for people: the pull request comment, and the rows that the terminal shows too. */

export const COLUMNS = ["Dimension", "Measurement", "Baseline", "Candidate", "Change"]

/** The second cell of each row is a measurement's name, which for a slice is the user's text. */
export function evidenceRows({ decision }: Pick<DecisionDraftOutput, "decision">): Array<Array<string>> {
  return DIMENSIONS.flatMap((key) => {
    const dimension = decision.evidenceSummary[key]
    if (dimension.status === "not_measured") return [[DIMENSION_TITLES[key], "", "", "not measured", ""]]
    return dimension.measurements.map(({ name, baseline, candidate, delta, passed, unit: stated }, at) => {
      const unit: Unit =
        key === "protectedSlices" || name.endsWith("_rate")
          ? "rate"
          : stated === "USD"
            ? "usd"
            : stated
              ? "ms"
              : "count"
      const shown = (value: unknown): string => (typeof value === "number" ? formatted(Math.abs(value), unit) : "–")
      const moved = `${Number(delta) > 0 ? "+" : Number(delta) < 0 ? "−" : ""}${shown(delta).replace("%", " pts")}`
      return [
        at === 0 ? DIMENSION_TITLES[key] : "",
        name,
        shown(baseline),
        shown(candidate),
        passed === false ? `${moved}, fails` : moved
      ]
    })
  })
}

const CHOSEN = { named: "as named", accepted: "the accepted baseline", nearest: "the nearest earlier run" }

export const runsCompared = ({ base, head }: DecisionDraftOutput, quote: (id: string) => string): string =>
  [head && `Candidate ${quote(head.runId)}`, base && `baseline ${quote(base.runId)} (${CHOSEN[base.chosen]})`]
    .filter(Boolean)
    .join("; ")

export const pullRequestComment = (draft: DecisionDraftOutput): string =>
  [
    `## ${headline(draft)}: ${draft.decision.classification.replaceAll("_", " ")} (${code(draft.decision.releaseDecision)})`,
    prose(draft.explanation),
    draft.head &&
      table(
        COLUMNS,
        evidenceRows(draft).map((row) => row.map((cell, column) => (column === 1 ? code(cell) : cell)))
      ),
    draft.warnings.map((warning) => `- **Warning:** ${prose(warning)}`).join("\n"),
    `**Next:** ${prose(draft.next)}`,
    [runsCompared(draft, code), `rule ${code(draft.rule)}`].filter(Boolean).join("; ")
  ]
    .filter(Boolean)
    .join("\n\n")
