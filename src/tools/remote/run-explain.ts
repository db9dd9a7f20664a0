import * as Effect from "effect/Effect"
import type { Decision } from "../../../generated/decision.js"
import { contracts, type FailedCase, type RunExplainOutput } from "../../../generated/remote-tools.js"
import { member } from "../../auth/Caller.js"
import { findCatalogRun } from "../../catalog/runs.js"
import { findSuite } from "../../catalog/suites.js"
import { InvalidInput } from "../../domain/errors.js"
import { caseChanges, regressionOf } from "../../domain/gate/cases.js"
import { MOST_SLICES, withFewerSlices, withShorterLists } from "../../domain/gate/draft.js"
import { clip, clipStrings } from "../../helpers/text.js"
import { askCatalogProject } from "../../project/Projects.js"
import { catalogId } from "../../records/catalog-records.js"
import { defineTool } from "../../registry/define-tool.js"
import { runPage } from "./deep-links.js"
import { idIn } from "./id.js"
import { runRow } from "./run-row.js"

const FEWEST_NAMED = 3

const withOneCheck = (failed: FailedCase): FailedCase => ({ ...failed, failedChecks: failed.failedChecks.slice(0, 1) })

export const runExplain = defineTool(
  contracts["run.explain"],
  Effect.fnUntraced(function* ({ runId, baselineRunId, limit = 20 }) {
    const { organizationId } = yield* member
    const run = yield* findCatalogRun({ organizationId, id: yield* idIn("runId", runId) })
    const named =
      baselineRunId === undefined
        ? undefined
        : yield* findCatalogRun({ organizationId, id: yield* idIn("baselineRunId", baselineRunId) })
    if (named && (named.suiteId !== run.suiteId || !named.facts))
      return yield* new InvalidInput({
        message: "baselineRunId must be a run of the same evaluation, and not pending. Call runs.list to see them."
      })
    const suite = yield* findSuite(organizationId, run.suiteId)
    const uploadedRunId = run.facts ? run.sourceRunId : undefined
    const { draft, assessment, base, cases, meta } = yield* askCatalogProject(run.projectId, (project) =>
      project.explainRun(uploadedRunId, named?.sourceRunId)
    )

    const deepLink = yield* runPage(run.projectId, uploadedRunId)

    const showing = (shown: ReadonlyArray<FailedCase>, decision: Decision = draft.decision): RunExplainOutput => ({
      headline: draft.headline,
      explanation: run.facts ? draft.explanation : "This run is pending: its results have not been uploaded.",
      rule: draft.rule,
      subrule: draft.subrule,
      next: draft.next,
      exitCode: draft.exitCode,
      changes: draft.changes,
      ...withShorterLists(draft, Math.max(FEWEST_NAMED, shown.length)),
      run: runRow(
        run,
        suite.baselineRunId,
        base && assessment ? { baselineRunId: catalogId(base), ...regressionOf(assessment) } : null
      ),
      failedCases: shown,
      failedCaseCount: cases.length,
      comparison:
        base && assessment
          ? { baselineRunId: catalogId(base), chosen: draft.base?.chosen, ...caseChanges(assessment) }
          : null,
      lineage: run.facts?.lineage ?? null,
      evidenceSummary: decision.evidenceSummary,
      suggestedDecision: decision,
      warnings: draft.warnings,
      deepLink,
      cut:
        shown.length < cases.length
          ? `Shows ${shown.length} of ${cases.length} failed cases. Pass a limit, up to 50.`
          : undefined
    })
    const page = cases.slice(0, limit)
    const shortest = (n: number): RunExplainOutput => ({
      ...showing(clipStrings(page.slice(0, 1).map(withOneCheck), 80), withFewerSlices(draft.decision, n)),
      ...withShorterLists(draft, 1),
      explanation: clip(draft.explanation, 600),
      warnings: draft.warnings.slice(0, 2).map((warning) => clip(warning, 120)),
      cut: `Shows ${Math.min(1, cases.length)} of ${cases.length} failed cases, up to 2 of ${draft.warnings.length} warnings and up to ${n} protected slices. Pass a limit for more.`
    })
    return {
      whole: showing(page),
      meta,
      cuts: [
        { most: page.length, least: 1, keep: (n: number) => showing(page.slice(0, n).map(withOneCheck)) },
        { most: MOST_SLICES, least: 1, keep: shortest }
      ]
    }
  })
)
