import type { WebAttempt, WebCheck, WebEvalRow, WebResult, WebSide } from "../../../generated/web.js"
import { sortBy } from "../../helpers/collections.js"
import { askedIn, quotes, unexplainedError } from "../comparing/answers.js"
import { latencyOf } from "../effort.js"
import { modelName } from "../model-name.js"
import { type Attempt, didNotPass, type Eval, finalMessage, hasResult, type RunHeader, totalTokens } from "../run.js"
import { scoresOf } from "../scores.js"
import { templateOf } from "./prompts.js"

/** One side of an eval's page: all that its attempts on one model recorded, with their texts whole. */

function checksOf({ assertions = [], judgements = [] }: Attempt): Array<WebCheck> {
  const asserted = assertions.map(({ label, status, score = null, message }) => ({
    label,
    status,
    score,
    reason: message || null,
    judge: judgements.find(({ question }) => quotes(label, question))?.model ?? undefined
  }))
  const judged = judgements
    .filter(({ question }) => !assertions.some(({ label }) => quotes(label, question)))
    .map(({ question, verdict, score = null, model }) => ({
      label: question,
      status: verdict,
      score,
      reason: null,
      judge: model ?? undefined
    }))
  return sortBy([...asserted, ...judged], (check) => Number(!didNotPass(check)))
}

export const hasTranscript = ({ transcript, files }: Attempt): boolean =>
  Boolean(transcript?.length || files?.transcript)

function attemptOf(attempt: Attempt): WebAttempt {
  const checks = checksOf(attempt)
  return {
    key: attempt.key,
    outcome: attempt.outcome,
    rerun: attempt.rerun ?? false,
    input: askedIn(attempt),
    output: finalMessage(attempt) ?? attempt.output ?? null,
    error: unexplainedError(attempt, checks) ?? null,
    checks,
    scores: Object.entries(scoresOf(attempt)).map(([name, value]) => ({ name, value })),
    latencyMs: latencyOf(attempt),
    costUsd: attempt.costUsd ?? null,
    tokens: totalTokens(attempt.usage),
    cached: attempt.cached ?? false,
    hasTranscript: hasTranscript(attempt)
  }
}

/** The outcome on each side that shows how the eval moved. */
export function tellingOutcomes({ change }: WebEvalRow): { readonly base: string; readonly head: string } {
  const fell = change === "new_failure" || change === "worse"
  return { base: fell ? "pass" : "fail", head: "fail" }
}

export function sideOf(
  header: RunHeader,
  evaluation: Eval,
  cellKey: string,
  result: WebResult,
  telling: string
): WebSide {
  const attempts = evaluation.attempts.filter(({ cell }) => cell === cellKey)
  const cell = evaluation.cells.find(({ key }) => key === cellKey)
  const shown = attempts.find(({ outcome }) => outcome === telling) ?? attempts.find(hasResult)
  return {
    runId: header.runId,
    key: evaluation.key,
    model: modelName(cellKey),
    prompt: cell ? templateOf(header, cell) : null,
    result,
    attempts: attempts.map(attemptOf),
    shown: shown ? attempts.indexOf(shown) : 0
  }
}
