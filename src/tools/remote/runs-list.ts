import * as Effect from "effect/Effect"
import { contracts, type Regression, type RunsListInput, type RunsListOutput } from "../../../generated/remote-tools.js"
import { member } from "../../auth/Caller.js"
import { classify } from "../../domain/gate/classify.js"
import { policyOf } from "../../domain/gate/policy.js"
import { catalogId } from "../../records/catalog/catalog-records.js"
import { type CatalogRun, countRuns, findCatalogRun, listRuns } from "../../records/catalog/runs.js"
import { findSuite, suiteRevision } from "../../records/catalog/suites.js"
import { Records } from "../../records/Records.js"
import type { Answer } from "../../registry/budget.js"
import { defineTool } from "../../registry/define-tool.js"
import { inProjectIndex } from "../../sql/ProjectIndexes.js"
import { type Snapshot, withIndex } from "../../sql/RunIndex.js"
import { readEvidence } from "../../sql/reading/gate-evidence.js"
import { defaultBase } from "../judge-runs.js"
import { cursorPage, pageWords, TOOLS_PAGE } from "./cursor-page.js"
import { idIn } from "./id.js"
import { remembering } from "./remembered.js"
import { regressionOf, runRow } from "./run-row.js"

const rememberedPage = remembering<Answer<RunsListOutput>>(200)
const rememberedRegression = remembering<Regression | null>(10_000)

const regressionFor = Effect.fnUntraced(function* (snapshot: Snapshot, organizationId: number, run: CatalogRun) {
  const head = snapshot.runs.findLast(({ runId }) => runId === run.sourceRunId)
  const base = head && (yield* defaultBase(snapshot, head))?.run
  if (!head || !base) return null
  const [baseline, policy] = [
    yield* findCatalogRun({ organizationId, id: catalogId(base) }),
    policyOf(yield* (yield* Records).policy)
  ]
  const compare = Effect.gen(function* () {
    const [before, after] = [
      yield* readEvidence(snapshot.sql, base.runId),
      yield* readEvidence(snapshot.sql, head.runId)
    ]
    // History sharpens only the test of single cells, which these signals leave out.
    const { assessment } = classify({ base: before, head: after, history: new Map(), policy })
    return assessment && regressionOf(assessment, baseline.id)
  })
  return yield* rememberedRegression([run.stamp, baseline.stamp, policy], compare)
})

const readPage = Effect.fnUntraced(function* (
  organizationId: number,
  suiteId: number,
  { status, limit, cursor }: RunsListInput
) {
  const suite = yield* findSuite(organizationId, suiteId)
  const filter = { organizationId, suiteId, status }
  const { rows, nextCursor } = yield* cursorPage(
    ["runs.list", filter],
    { limit, cursor },
    (before, limit) => listRuns({ ...filter, before }, limit),
    ({ sourceRunId }) => sourceRunId
  )
  const regressions = yield* inProjectIndex(
    suite.projectId,
    withIndex((snapshot) => Effect.forEach(rows, (run) => regressionFor(snapshot, organizationId, run)))
  )
  const total = yield* countRuns(filter)
  const page: RunsListOutput = {
    evaluationId: suiteId,
    runs: rows.map((run, at) => runRow(run, suite.baselineRunId, regressions[at] ?? null)),
    total,
    nextCursor,
    explanation: `${pageWords(rows.length, total, "runs")} A case is an eval, and passRate is over attempts. Newly failing cases may be noise: run.explain tests that.`,
    deepLink: TOOLS_PAGE
  }
  return { whole: page }
})

export const runsList = defineTool(
  contracts["runs.list"],
  Effect.fnUntraced(function* (input) {
    const [{ organizationId }, suiteId] = [yield* member, yield* idIn("evaluationId", input.evaluationId)]
    const revision = yield* suiteRevision(organizationId, suiteId)
    return yield* rememberedPage(
      [revision, input],
      Effect.suspend(() => readPage(organizationId, suiteId, input))
    )
  })
)
