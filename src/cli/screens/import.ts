import type { ImportedRun, ImportReport } from "../../../generated/import-report.js"
import { describeCounts } from "../../domain/run-summary.js"
import { lines, paint, paragraphs } from "../terminal.js"

const importedRun = ({ file, runId, format, suite, duplicate, summary, warnings = [] }: ImportedRun): string =>
  duplicate
    ? `${paint("dim", "Already have")} ${file} as ${runId}`
    : lines(
        `${paint("green", "Imported")} ${file} as ${runId}`,
        `  ${format}, suite "${suite}": ${describeCounts(summary)}`,
        ...warnings.map((warning) => `  ${paint("yellow", "Warning:")} ${warning}`)
      )

export const importScreen = ({ imported }: ImportReport, next: string): string =>
  paragraphs(lines(...imported.map(importedRun)), imported.length > 0 && paint("dim", next))
