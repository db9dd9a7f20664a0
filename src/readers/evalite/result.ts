import type { AttemptRecord, TranscriptLine } from "../../../generated/run.js"
import { sumOfKnown } from "../../helpers/collections.js"
import { asAmount, asNumber, asObject, asObjects, asText, type JsonObject } from "../../helpers/loose-json.js"
import { keptText, totalOf } from "../content.js"
import { readNamedScores, reasonIn, withOwnNames } from "../named-scores.js"

/** One evalite result as an attempt. */

/** A failed result has what was thrown in the place of its output. */
export const thrownIn = ({ output }: JsonObject): string =>
  keptText(asText(asObject(output).message) ?? output).replace(/^\{\}$/, "") || "evalite kept no message."

function usageOf(traces: ReadonlyArray<JsonObject>): AttemptRecord["usage"] {
  const [input, output] = [totalOf(traces, "inputTokens"), totalOf(traces, "outputTokens")]
  const [all, parts] = [totalOf(traces, "totalTokens"), sumOfKnown([input, output])]
  return all || parts ? { input, output, total: all && all !== parts ? all : undefined } : null
}

function transcriptOf(input: string, traces: ReadonlyArray<JsonObject>, output: string | null): Array<TranscriptLine> {
  const calls = traces.map((trace) => ({
    type: "tool",
    turn: 0,
    tool: "trace",
    input: keptText(trace.input),
    output: keptText(trace.output),
    ok: true
  }))
  return [
    { type: "prompt", turn: 0, text: input },
    ...calls,
    ...(output ? [{ type: "text", turn: 0, text: output }] : [])
  ]
}

export function readResult(result: JsonObject): { attempt: AttemptRecord; unusable: ReadonlyArray<string> } {
  const scorers = withOwnNames(
    asObjects(result.scores).map(({ name, score, metadata }) => ({ name: asText(name) ?? "score", score, metadata }))
  )
  const { scores, unusable } = readNamedScores(scorers.map(({ name, score }) => [name, score]))
  const threw = result.status === "fail"
  const traces = asObjects(result.traces)
  const [input, output] = [keptText(result.input), threw || result.output == null ? null : keptText(result.output)]
  const attempt: AttemptRecord = {
    // "success" says only that nothing threw.
    outcome: threw ? "infra_error" : scores ? "scored" : "skipped",
    error: threw ? { kind: "infra", message: thrownIn(result) } : null,
    input,
    output,
    transcript: traces.length > 0 ? transcriptOf(input, traces, output) : undefined,
    scores: threw ? undefined : scores,
    usage: usageOf(traces),
    // It includes the scorers, so it is no latency.
    durationMs: result.status === "running" ? null : (asAmount(result.duration) ?? null),
    assertions: scorers.map(({ name, score, metadata }) => ({
      label: name,
      status: "scored",
      labelled: true,
      score: asNumber(score),
      message: reasonIn(metadata)
    }))
  }
  return { attempt, unusable }
}
