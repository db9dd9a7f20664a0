import { cpSync, existsSync, readdirSync, rmSync } from "node:fs"
import { join, relative, sep } from "node:path"
import * as Effect from "effect/Effect"
import { digest } from "../domain/identity.js"
import { distinct } from "../helpers/collections.js"
import { evalwitness } from "./commands.js"
import { hasArtifact } from "./github.js"
import type { Job } from "./job.js"

/** The main line's runs in the Actions cache. An entry never changes, so each job saves a new one, and the newest is restored. */

export type HistoryState = "restored" | "new" | "lost" | "missing" | "server"

/** Other events, such as `pull_request_target`, run on the default branch but may have checked out anything. */
const EVENTS_OF_A_BRANCH = ["push", "schedule", "workflow_dispatch"]

const keepsHistory = (job: Job, branch: string | undefined): branch is string =>
  branch !== undefined && (branch === job.defaultBranch || job.historyBranches.includes(branch))

export const savesHistory = (job: Job): boolean =>
  !job.server && EVENTS_OF_A_BRANCH.includes(job.event) && keepsHistory(job, job.branch)

/** The branches whose history will do, best first. GitHub lets a job read no others. */
export const historyBranches = (job: Job): Array<string> =>
  distinct([job.target ?? job.branch, job.defaultBranch].filter((branch) => keepsHistory(job, branch)))

/** The hash keeps one name or branch from being the start of another, and out of a key what a key may not hold. */
const labelOf = ({ name }: Job, branch: string | undefined): string =>
  `evalwitness-${name}-${digest(JSON.stringify([name, branch])).slice(0, 8)}`

const cacheFolder = ({ project, name }: Job): string => join(project, ".evalwitness", "cache", `history-${name}`)

const runsFolder = ({ project }: Job): string => join(project, ".evalwitness", "runs")

export const cachePlan = (job: Job): Readonly<Record<string, string>> => ({
  // The path is part of an entry's version, so it must be the same on every runner.
  "cache-path": relative(job.workspace, cacheFolder(job)).replaceAll(sep, "/"),
  "cache-key": `${labelOf(job, savesHistory(job) ? job.branch : undefined)}-${job.runId}-${job.attempt}`,
  "restore-keys": historyBranches(job)
    .map((branch) => `${labelOf(job, branch)}-`)
    .join("\n"),
  artifact: savesHistory(job) ? labelOf(job, job.branch) : `evalwitness-${job.name}`
})

/** A runner that is used again, or the checkout itself, may hold files there that no cache gave. */
export const clearCached = (job: Job): Effect.Effect<void> =>
  Effect.sync(() => rmSync(cacheFolder(job), { recursive: true, force: true }))

/** Puts the restored runs beside the committed ones. Reports outlive the cache, so they show whether there was a history. */
export function takeHistory(job: Job): Effect.Effect<HistoryState> {
  if (job.server) return Effect.succeed("server")
  if (existsSync(cacheFolder(job)) && readdirSync(cacheFolder(job)).length > 0)
    return Effect.as(
      Effect.sync(() => cpSync(cacheFolder(job), runsFolder(job), { recursive: true, force: false })),
      "restored"
    )
  return Effect.match(
    Effect.exists(historyBranches(job), (branch) => hasArtifact(job, labelOf(job, branch))),
    { onSuccess: (hadOne) => (hadOne ? "lost" : "new"), onFailure: () => "missing" }
  )
}

export const stageHistory = Effect.fnUntraced(function* (job: Job) {
  yield* evalwitness(job, ["runs", "prune", "--keep", String(job.keep)])
  yield* clearCached(job)
  cpSync(runsFolder(job), cacheFolder(job), { recursive: true })
})

const EVICTION = "GitHub drops a cache that is unused for 7 days, or when the repository's caches are full."

export function historyNote(job: Job, state: HistoryState): string | undefined {
  if (state === "restored" || state === "server") return undefined
  const branch = historyBranches(job)[0] ?? "the default branch"
  const cause = {
    new: `There is no history of ${branch} yet.`,
    lost: `The history of ${branch} was lost. ${EVICTION}`,
    missing: `No history of ${branch} was found: it has not run yet, or was lost. ${EVICTION} With the permission \`actions: read\`, this can tell which.`
  }[state]
  return `${cause} ${savesHistory(job) ? "This run starts one." : `The next run on ${branch} starts one.`}`
}
