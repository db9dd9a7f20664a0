import * as Effect from "effect/Effect"
import type { ProjectSummary } from "../../generated/remote-tools.js"
import { distinct, present, sum } from "../helpers/collections.js"
import { listProjects, type ProjectRow, policyIn } from "./projects.js"
import { listRuns } from "./runs.js"
import { listSuites } from "./suites.js"

const MOST_PROJECTS = 50
const MOST_SUITES = 1000
const MOST_LATEST_RUNS = 50

/** A project's suites, and the newest run of each of the latest few. */
const projectState = Effect.fnUntraced(function* (organizationId: number, project: ProjectRow) {
  const suites = yield* listSuites({ organizationId, projectId: project.id }, MOST_SUITES)
  const latest = yield* Effect.forEach(suites.slice(0, MOST_LATEST_RUNS), ({ id }) =>
    listRuns({ organizationId, suiteId: id, status: "completed" }, 1)
  )
  const facts = present(latest.map(([run]) => run?.facts))
  const summary: ProjectSummary = {
    key: project.key,
    name: project.name,
    sourceFormats: distinct(present(suites.map(({ sourceFormat }) => sourceFormat))).sort(),
    runCount: sum(suites.map(({ runCount }) => runCount)),
    lastRunAt:
      present(facts.map(({ startedAt }) => startedAt))
        .sort()
        .at(-1) ?? null,
    protectedSlices: distinct(
      policyIn(project)?.protectedSlices?.map(({ name }) => name) ?? facts.flatMap(({ holds }) => holds.slices)
    )
  }
  return { suites, facts, summary }
})

/** Of the organization's first projects, or of the one named. `total` counts those left out too. */
export const projectStates = Effect.fnUntraced(function* (organizationId: number, projectId: number | undefined) {
  const projects = (yield* listProjects(organizationId)).filter(({ id }) => id === (projectId ?? id))
  const states = yield* Effect.forEach(projects.slice(0, MOST_PROJECTS), (one) => projectState(organizationId, one))
  return { states, total: projects.length }
})
