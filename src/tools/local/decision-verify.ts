import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { contracts, type DecisionVerifyOutput } from "../../../generated/local-tools.js"
import type { Issue } from "../../../generated/validation.js"
import { validateDecision } from "../../decision/validate.js"
import { distinct, sortBy } from "../../domain/collections.js"
import { type Citation, citationsIn, verifyAgainst } from "../../domain/gate/verify.js"
import { resolveRun } from "../../domain/references.js"
import { byText, clipStrings } from "../../domain/text.js"
import type { Answer } from "../../registry/budget.js"
import { defineTool } from "../../registry/define-tool.js"
import type { IndexedRun } from "../../sql/index-state.js"
import { withIndex } from "../../sql/RunIndex.js"
import { findRun } from "../find-run.js"
import { defaultBase, judgeRuns } from "../judge-runs.js"

/** Where a source doesn't say which run is which, the later is the candidate. */
function citedRuns(citations: ReadonlyArray<Citation>, runs: ReadonlyArray<IndexedRun>) {
  const issues: Array<Issue> = []
  const found = citations.flatMap(({ path, reference, role }) => {
    const run = Either.getOrUndefined(resolveRun(runs, reference))
    if (!run) issues.push({ path, message: `cites the run ${reference}, which this project doesn't have.` })
    return run ? [{ run, role }] : []
  })
  const all = distinct(found.map(({ run }) => run)).sort((a, b) => byText(a.runId, b.runId))
  const [base, head] = ["base", "head"].map((wanted) => found.find(({ role }) => role === wanted)?.run)
  const candidate = head ?? all.findLast((run) => run !== base)
  return { issues, all, head: candidate, base: base ?? all.findLast((run) => run !== candidate) }
}

function answer(whole: DecisionVerifyOutput): Answer<DecisionVerifyOutput> {
  const { issues, findings, measurements } = whole
  const keep = (n: number): DecisionVerifyOutput => ({
    ...clipStrings(
      {
        ...whole,
        issues: issues.slice(0, n),
        findings: findings.slice(0, n),
        measurements: sortBy(measurements, ({ status }) => Number(status === "confirmed")).slice(0, n),
        warnings: whole.warnings?.slice(0, n)
      },
      400
    ),
    cut: `Shows up to ${n} of each list, of ${issues.length} issues and ${measurements.length} measurements. \`evalwitness decision verify --json\` prints all.`
  })
  return { whole, cuts: [{ most: Math.max(issues.length, findings.length, measurements.length, 1), least: 1, keep }] }
}

export const decisionVerify = defineTool(contracts.decision_verify, ({ decision: claimed, base, head, ...intent }) => {
  const { decision, issues, findings } = validateDecision(claimed)
  if (!decision) return Effect.succeed(answer({ verified: false, issues, findings, measurements: [] }))
  return withIndex(
    Effect.fnUntraced(function* (snapshot) {
      const cited = citedRuns(citationsIn(decision), snapshot.runs)
      const candidate = head ? yield* findRun(snapshot, head) : (cited.head ?? snapshot.runs.at(-1))
      // When the caller names the candidate, the decision doesn't get to choose what it is compared with.
      const baseline = base ? yield* findRun(snapshot, base) : candidate === cited.head ? cited.base : undefined
      const { classified, draft } = yield* judgeRuns(snapshot, candidate, baseline, intent)
      const checked = verifyAgainst(decision, classified)

      const usual =
        candidate && baseline && !base
          ? yield* Effect.orElseSucceed(defaultBase(snapshot, candidate), () => undefined)
          : undefined
      const newest = snapshot.runs.findLast(({ suite }) => suite === candidate?.suite)
      const unused = cited.all.filter(({ runId }) => runId !== draft.base?.runId && runId !== draft.head?.runId)
      const problems = [...cited.issues, ...checked.issues]
      return answer({
        verified: problems.length + findings.length === 0,
        rule: draft.rule,
        base: draft.base,
        head: draft.head,
        issues: problems,
        findings,
        measurements: checked.measurements,
        notes: [
          ...checked.notes,
          ...(usual && usual.run !== baseline
            ? [`The decision chose its own baseline; the gate would use ${usual.run.runId}.`]
            : []),
          ...(!head && newest !== candidate ? [`The suite has a newer run than the one cited: ${newest?.runId}.`] : []),
          ...unused.slice(0, 3).map(({ runId }) => `The decision also cites ${runId}, which was not used.`)
        ],
        warnings: draft.warnings
      })
    })
  )
})
