import { distinct, indexBy } from "../domain/collections.js"
import { completeRun } from "../domain/complete-run.js"
import { digestOfValue } from "../domain/identity.js"
import type { Draft } from "../domain/run.js"
import { byText } from "../domain/text.js"
import { gatherEvals, type Result } from "./junit-evals.js"

const identityOfPart = ({ origin }: Draft): string => origin?.identities?.[0] ?? ""

const resultsOf = ({ evals }: Draft): Array<Result> =>
  evals.flatMap(({ id, file, tags, cells, attempts }) => {
    const cellsByKey = indexBy(cells, ({ key }) => key)
    // Attempts are numbered again, among those of all the files.
    return attempts.map(({ key: _key, id: _id, n: _n, ...attempt }) => {
      const { harnessKind = "junit", model = null, environment = "-" } = cellsByKey.get(attempt.cell) ?? {}
      return { id, file, tags, writer: harnessKind, model, environment, attempt }
    })
  })

/** The JUnit files of one test run as one run. Copies of a file count once; equal names are numbered in this order. */
export function mergeJunit(files: ReadonlyArray<Draft>): Draft {
  const parts = [...indexBy(files, identityOfPart).values()]
  if (parts.length === 1 && parts[0]) return parts[0]
  const names = distinct(parts.map(({ name }) => name))
  const errors = parts.flatMap((part) => part.errors ?? [])
  return completeRun({
    format: "junit",
    name: names.length === 1 ? names[0] : undefined,
    startedAt: new Date(
      parts.reduce((time, { startedAt }) => Math.min(time, Date.parse(startedAt)), Infinity)
    ).toISOString(),
    // The files don't say whether they ran side by side or in turn.
    durationMs: null,
    errors: errors.length > 0 ? errors : undefined,
    origin: { identities: [digestOfValue(parts.map(identityOfPart).sort(byText))] },
    evals: gatherEvals(parts.flatMap(resultsOf))
  })
}
