import { join } from "node:path"
import { completeRun } from "../../domain/complete-run.js"
import { digest } from "../../domain/identity.js"
import type { Draft } from "../../domain/run.js"
import { count, distinct, indexBy, present } from "../../helpers/collections.js"
import { asAmount, asObject, asText, isObject, type JsonObject } from "../../helpers/loose-json.js"
import { byText, listed, plural } from "../../helpers/text.js"
import { Companions } from "../companion-file.js"
import { isoTime } from "../content.js"
import { higherIsBetter, unusableScoreWarnings } from "../named-scores.js"
import type { Collector, FileFacts, JsonReader, ReadOptions } from "../reader.js"
import { earliestStart, evalsOfTrials, millisecondsBetween } from "../trials.js"
import { trialsInStats } from "./job-stats.js"
import { type HarborTrial, isTrial, judged, readTrial, spentBy } from "./trial.js"
import { withFolder } from "./trial-folder.js"

/** A Harbor job with the trials in its folder, or one trial. */

const RESULT = "result.json"

const isJob = (document: JsonObject): boolean =>
  "n_total_trials" in document && isObject(asObject(document.stats).evals)

async function trialsIn(files: Companions, warnings: Array<string>): Promise<Array<HarborTrial>> {
  const trials: Array<HarborTrial> = []
  for (const folder of files.namesIn().filter((name) => name.includes("__"))) {
    const result = await files.document(join(folder, RESULT))
    if (isTrial(result)) trials.push(await withFolder(readTrial(result), files, folder, warnings))
  }
  return trials
}

const stemOf = ({ name }: HarborTrial): string => name.replace(/__[^_]*$/, "")

/** A trial's own result says more than the totals, which know its task only by a shortened name. */
function trialsOfJob(job: JsonObject, whole: ReadonlyArray<HarborTrial>): Array<HarborTrial> {
  const [byName, byStem] = [indexBy(whole, ({ name }) => name), indexBy(whole, stemOf)]
  const others = trialsInStats(job)
    .filter(({ name }) => !byName.has(name))
    .map((trial) => ({ ...trial, task: byStem.get(stemOf(trial))?.task ?? trial.task }))
  const order = ({ task, details, name }: HarborTrial): string => `${task}\n${details.startedAt ?? "~"}\n${name}`
  return [...byName.values(), ...others].sort((a, b) => byText(order(a), order(b)))
}

async function read(
  document: JsonObject,
  inline: ReadonlyArray<HarborTrial>,
  file: FileFacts,
  options: ReadOptions
): Promise<Draft> {
  // A copy under another name has left its folder.
  const files = file.path && file.name === RESULT ? new Companions(file.path, options) : undefined
  const warnings: Array<string> = []
  const found = async (): Promise<Array<HarborTrial>> => {
    if (isJob(document)) return trialsOfJob(document, [...inline, ...(files ? await trialsIn(files, warnings) : [])])
    return [files ? await withFolder(readTrial(document), files, ".", warnings) : readTrial(document)]
  }
  const held = await found()
  const trials = judged(held)
  const planned = asAmount(document.n_total_trials) ?? 1
  const partial = held.length < planned ? `The job has results for ${held.length} of ${planned} trials.` : undefined
  const bare = count(held, ({ parts }) => !parts)
  if (bare > 0)
    warnings.push(
      `Only the job's totals were found for ${plural(bare, "trial")}: they lack tokens, cost, times, error messages and transcripts, and a long task name is cut. Import the job's whole folder.`
    )
  const { usage, costUsd } = spentBy([asObject(document.stats)])
  const rewards = held.flatMap(({ rewards }) => Object.keys(rewards.scores ?? {}))
  const runnerId = asText(document.id)
  return completeRun({
    format: "harbor",
    name: listed(distinct(held.flatMap(({ tags = [] }) => tags)), 3).replaceAll("dataset:", "") || "harbor",
    status: isJob(document) && document.finished_at === null ? "running" : "complete",
    // The job's own times are local and name no zone.
    startedAt: earliestStart(trials) ?? isoTime(document.started_at) ?? file.modifiedAt,
    durationMs: millisecondsBetween(document.started_at, document.finished_at) ?? null,
    cost: bare > 0 ? { usage, usd: costUsd } : undefined,
    scales: higherIsBetter(rewards),
    origin: {
      runnerId,
      identities: [digest(runnerId ?? held.map(({ name }) => name).join())],
      partial,
      warnings: [
        ...present([partial]),
        ...warnings,
        ...unusableScoreWarnings(held.flatMap(({ rewards }) => rewards.unusable))
      ]
    },
    evals: evalsOfTrials(trials, "harbor")
  })
}

export const harborReader: JsonReader<Collector & { readonly trials: Array<HarborTrial> }> = {
  name: "Harbor jobs and trials",
  syntax: "json",
  collect: () => {
    const trials: Array<HarborTrial> = []
    const take = (item: unknown): void => {
      if (isObject(item) && isTrial(item)) trials.push(readTrial(item))
    }
    return { trials, arrays: { trial_results: take } }
  },
  recognise: ({ document }) => isJob(document) || isTrial(document),
  read: ({ document, collected }, file, options) => read(document, collected.trials, file, options)
}
