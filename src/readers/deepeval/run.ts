import type { CellRecord } from "../../../generated/run.js"
import { cellKey, completeRun } from "../../domain/complete-run.js"
import { digest, digestOfValue } from "../../domain/identity.js"
import type { Draft } from "../../domain/run.js"
import { round } from "../../domain/statistics/summaries.js"
import { distinct, present, sortBy } from "../../helpers/collections.js"
import { asAmount, asObject, asText, type JsonObject } from "../../helpers/loose-json.js"
import { isoTime, tagsOf } from "../content.js"
import { evalsOfCases } from "../input-cases.js"
import { unusableScoreWarnings } from "../named-scores.js"
import { partialOrigin, withWarnings } from "../origin.js"
import type { FileFacts } from "../reader.js"
import type { Case } from "./case.js"
import { scalesOf } from "./metrics.js"

const judgesOf = (cases: ReadonlyArray<Case>): string =>
  distinct(present(cases.flatMap(({ metrics }) => metrics.map(({ judge }) => judge))))
    .sort()
    .join(", ")

/** A name's time survives a copy or a clone. It is local time, so it can't be believed when it is after the file's. */
function timeOf({ name, modifiedAt }: FileFacts): string {
  const named = isoTime(name.replace(/^test_run_(\d{4})(\d\d)(\d\d)_(\d\d)(\d\d)(\d\d).*/, "$1-$2-$3T$4:$5:$6"))
  return named && named < modifiedAt ? named : modifiedAt
}

function gapIn(run: JsonObject, held: number, { name }: FileFacts): string | undefined {
  if (name === ".temp_test_run_data.json") return "This is DeepEval's working file, of a run that had not ended."
  const stated = (asAmount(run.testPassed) ?? 0) + (asAmount(run.testFailed) ?? 0)
  return stated > held ? `The file holds ${held} of ${stated} stated test cases.` : undefined
}

export function runOf(cases: ReadonlyArray<Case>, run: JsonObject, file: FileFacts): Draft {
  const settings = asObject(run.hyperparameters)
  const cellOf = (one: Case): CellRecord => ({
    key: cellKey("default"),
    harnessKind: "deepeval",
    model: asText(settings.model ?? settings.Model) ?? null,
    gate: one.isFlaky ? "none" : "all",
    fingerprintParts: { harness: digestOfValue(settings), judge: judgesOf([one]) ? digest(judgesOf([one])) : null }
  })
  const seconds = asAmount(run.runDuration)
  const gap = partialOrigin(gapIn(run, cases.length, file))
  const warnings = unusableScoreWarnings(cases.flatMap(({ unusable }) => unusable))
  const results = cases.map(({ input, attempt }) => JSON.stringify([input, attempt.outcome, attempt.scores])).sort()
  return completeRun({
    format: "deepeval",
    name: asText(run.identifier),
    tags: run.hyperparameters ? tagsOf(settings) : undefined,
    startedAt: timeOf(file),
    durationMs: seconds === undefined ? null : round(seconds * 1000, 3),
    stack: { judge: { model: judgesOf(cases) || null } },
    scales: scalesOf(cases.flatMap(({ metrics }) => metrics)),
    // The duration, to the nanosecond, tells a run from another with the same results.
    origin: withWarnings({ identities: [digestOfValue([seconds, results])], ...gap }, warnings),
    evals: evalsOfCases(sortBy(cases, ({ order }) => order).map((one) => ({ ...one, cell: cellOf(one) })))
  })
}
