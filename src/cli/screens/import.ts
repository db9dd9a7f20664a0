import type { ImportedRun, ImportReport } from "../../../generated/import-report.js"
import { describeCounts } from "../../domain/run-summary.js"
import { byText } from "../../domain/text.js"
import { lines, paint, paragraphs } from "../terminal.js"

const onServer = (id: number | undefined): string => (id ? ` (run ${id})` : "")

const importedRun = ({ file, id, runId, format, suite, duplicate, summary, warnings = [] }: ImportedRun): string =>
  duplicate
    ? `${paint("dim", "Already have")} ${file} as ${runId}${onServer(id)}`
    : lines(
        `${paint("green", id ? "Pushed" : "Imported")} ${file} as ${runId}${onServer(id)}`,
        `  ${format}, suite "${suite}": ${describeCounts(summary)}`,
        ...warnings.map((warning) => `  ${paint("yellow", "Warning:")} ${warning}`)
      )

/** The order of the arguments decides nothing, which surprises someone who passes a baseline and a candidate. */
function order(imported: ReadonlyArray<ImportedRun>): string | false {
  const [newest] = imported.toSorted((a, b) => byText(b.runId, a.runId))
  return (
    imported.some(({ runId }) => runId !== newest?.runId) &&
    `Runs are ordered by when they started: the newest of these is ${newest?.file}.`
  )
}

export const importScreen = ({ imported }: ImportReport, next: string): string =>
  paragraphs(lines(...imported.map(importedRun)), imported.length > 0 && paint("dim", lines(order(imported), next)))
