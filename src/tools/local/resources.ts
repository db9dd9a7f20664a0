import * as Effect from "effect/Effect"
import { LimitExceeded, NotFound } from "../../domain/errors.js"
import { Masking } from "../../domain/settings.js"
import type { Records } from "../../records/Records.js"
import type { Resource } from "../../registry/define-tool.js"
import { type RunIndex, type Snapshot, withIndex } from "../../sql/RunIndex.js"
import { readRun } from "../../sql/reading/documents.js"
import { recordOf } from "./show.js"
import { loadTranscript } from "./transcript.js"

/** Some clients hang up on a message over 10 MiB, and JSON grows when it is sent as a string. */
const LARGEST_RESOURCE = 7_000_000

const runWithId = ({ runs }: Snapshot, id: string) =>
  Effect.mapError(
    Effect.fromNullable(runs.find(({ runId }) => runId === id)),
    () => new NotFound({ message: "No run has this id. Use a whole id from resources/list." })
  )

const content = (mimeType: string, text: string, tool: string) =>
  Buffer.byteLength(text) > LARGEST_RESOURCE
    ? new LimitExceeded({
        message: `This resource is over ${LARGEST_RESOURCE} bytes. Call ${tool}, which gives it a page at a time.`
      })
    : Effect.succeed({ mimeType, text })

export const runResource: Resource<RunIndex> = {
  scope: "runs:read",
  template: {
    uriTemplate: "reeval://runs/{runId}",
    name: "run",
    description: "A run's whole record.",
    mimeType: "application/json"
  },
  list: withIndex(({ runs }) =>
    Effect.succeed(
      runs.toReversed().map(({ runId, recorded }) => ({
        uri: `reeval://runs/${runId}`,
        name: runId,
        title: `${runId} (${recorded ? "recorded" : "scratch"})`,
        mimeType: "application/json"
      }))
    )
  ),
  read: (uri) => {
    const [, id] = /^reeval:\/\/runs\/([^/]+)$/.exec(uri) ?? []
    if (!id) return undefined
    return withIndex(
      Effect.fnUntraced(function* (snapshot) {
        const run = yield* readRun(snapshot.sql, (yield* runWithId(snapshot, id)).runId)
        return yield* content(
          "application/json",
          JSON.stringify((yield* Masking).value(recordOf(run)), null, 2),
          "show"
        )
      })
    )
  }
}

export const transcriptResource: Resource<RunIndex | Records> = {
  scope: "runs:read",
  template: {
    uriTemplate: "reeval://runs/{runId}/transcripts/{attempt}",
    name: "transcript",
    description: "One attempt's transcript. {attempt} is its key, percent-encoded.",
    mimeType: "application/jsonl"
  },
  read: (uri) => {
    const [, id, encoded] = /^reeval:\/\/runs\/([^/]+)\/transcripts\/(.+)$/.exec(uri) ?? []
    if (!id || !encoded) return undefined
    return withIndex(
      Effect.fnUntraced(function* (snapshot) {
        const attempt = yield* Effect.try({
          try: () => decodeURIComponent(encoded),
          catch: () =>
            new NotFound({ message: "The attempt is not percent-encoded. Use the uri that the transcript tool gives." })
        })
        const { lines } = yield* loadTranscript(snapshot, yield* runWithId(snapshot, id), attempt)
        const text = (yield* Masking)
          .value(lines)
          .map((line) => JSON.stringify(line))
          .join("\n")
        return yield* content("application/jsonl", text, "transcript")
      })
    )
  }
}
