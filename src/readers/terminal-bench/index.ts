import { completeRun } from "../../domain/complete-run.js"
import { digest } from "../../domain/identity.js"
import type { Draft } from "../../domain/run.js"
import { sortBy } from "../../helpers/collections.js"
import { asAmount, asText, type JsonObject } from "../../helpers/loose-json.js"
import { Companions } from "../companion-file.js"
import { partialOrigin } from "../origin.js"
import { type Collector, type FileFacts, type JsonReader, type ReadOptions, Refusal } from "../reader.js"
import { earliestStart, evalsOfTrials, type Trial } from "../trials.js"
import { isRow, readRow } from "./trial.js"

/** Terminal-Bench 1: a run's results.json, or one trial's. */

interface Rows extends Collector {
  readonly trials: Array<Trial>
  readonly strays: Array<number>
}

async function read(document: JsonObject, rows: Rows, file: FileFacts, options: ReadOptions): Promise<Draft> {
  if (rows.strays.length > 0)
    throw new Refusal(
      `result ${rows.strays[0]} has no \`task_id\`, \`trial_name\` or \`failure_mode\`. Write the file again with Terminal-Bench.`
    )
  const metadata: JsonObject =
    file.path && file.name === "results.json"
      ? await new Companions(file.path, options).document("run_metadata.json")
      : {}
  const [agent, model] = [asText(metadata.agent_name), asText(metadata.model_name)]
  const trials = sortBy(
    isRow(document) ? [readRow(document)] : rows.trials,
    ({ attempt }) => Date.parse(attempt.startedAt ?? "") || 0
  ).map((trial) => ({ ...trial, agent, model }))
  const planned = Math.max(
    (asAmount(document.n_resolved) ?? 0) + (asAmount(document.n_unresolved) ?? 0),
    (asAmount(metadata.dataset_size) ?? 0) * (asAmount(metadata.n_attempts) ?? 1)
  )
  const runnerId = asText(document.id)
  return completeRun({
    format: "terminal-bench",
    name: asText(metadata.dataset_name) ?? "terminal-bench",
    startedAt: earliestStart(trials) ?? file.modifiedAt,
    origin: {
      runnerId,
      identities: [digest(runnerId ?? JSON.stringify(trials))],
      ...partialOrigin(trials.length < planned ? `The file holds ${trials.length} of ${planned} trials.` : undefined)
    },
    evals: evalsOfTrials(trials, "terminal-bench")
  })
}

export const terminalBenchReader: JsonReader<Rows> = {
  name: "Terminal-Bench",
  syntax: "json",
  collect: () => {
    const [trials, strays]: [Array<Trial>, Array<number>] = [[], []]
    const take = (item: unknown): void => {
      if (isRow(item)) trials.push(readRow(item))
      else if (strays.length === 0) strays.push(trials.length + 1)
    }
    return { trials, strays, arrays: { results: take } }
  },
  recognise: ({ document, collected }) => collected.trials.length > 0 || isRow(document),
  read: ({ document, collected }, file, options) => read(document, collected, file, options)
}
