import { asNumber, asObjects, isObject, type JsonObject } from "../../helpers/loose-json.js"
import { readNamedScores, unusableScoreWarnings } from "../named-scores.js"

/** Takes out of a record the scores that are no numbers, so that one of them doesn't cost the whole run. */

const isNumber = (value: unknown): boolean => asNumber(value) !== undefined

function isSound({ outcome, score, scores }: JsonObject): boolean {
  if (score != null && !isNumber(score)) return false
  if (scores !== undefined && !(isObject(scores) && Object.values(scores).every(isNumber))) return false
  return outcome !== "scored" || score != null || Object.keys(scores ?? {}).length > 0
}

export function withUsableScores(record: JsonObject): { record: JsonObject; warnings: ReadonlyArray<string> } {
  const needsRepair = (evaluation: JsonObject): boolean => !asObjects(evaluation.attempts).every(isSound)
  if (!asObjects(record.evals).some(needsRepair)) return { record, warnings: [] }

  const unusable: Array<string> = []
  const repaired = (attempt: unknown): unknown => {
    if (!isObject(attempt) || isSound(attempt)) return attempt
    const single = readNamedScores([["score", attempt.score]])
    const named = readNamedScores(isObject(attempt.scores) ? Object.entries(attempt.scores) : [])
    unusable.push(...single.unusable, ...named.unusable)
    if (attempt.scores != null && !isObject(attempt.scores)) unusable.push("scores")
    const hasNothing = attempt.outcome === "scored" && !single.scores && !named.scores
    const outcome = hasNothing ? "skipped" : attempt.outcome
    return { ...attempt, outcome, score: single.scores?.score, scores: named.scores }
  }
  const evals = asObjects(record.evals).map((evaluation) =>
    Array.isArray(evaluation.attempts) ? { ...evaluation, attempts: evaluation.attempts.map(repaired) } : evaluation
  )
  return { record: { ...record, evals }, warnings: unusableScoreWarnings(unusable) }
}
