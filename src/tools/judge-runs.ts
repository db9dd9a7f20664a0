import * as Effect from "effect/Effect"
import type { ChosenBase, DecisionDraftOutput } from "../../generated/local-tools.js"
import { InvalidInput, NotFound } from "../domain/errors.js"
import { type Classified, classify, type Intent } from "../domain/gate/classify.js"
import { draftOf } from "../domain/gate/draft.js"
import { invalidity } from "../domain/gate/evidence.js"
import { type Policy, policyOf } from "../domain/gate/policy.js"
import { stackOf } from "../domain/stack.js"
import { plural } from "../domain/text.js"
import { Records } from "../records/Records.js"
import type { IndexedRun } from "../sql/index-state.js"
import type { Snapshot } from "../sql/RunIndex.js"
import { readHeader } from "../sql/reading/documents.js"
import { readEvidence, readHistory } from "../sql/reading/gate-evidence.js"
import { candidatesFor, nearestBase } from "./ancestry.js"

/** Gathers what the gate needs from a project, and runs it. */

export interface Base {
  readonly run: IndexedRun
  readonly chosen: ChosenBase["chosen"]
}

const isRetryOf = (head: IndexedRun, run: IndexedRun): boolean =>
  head.sha !== null && run.sha?.slice(0, 7) === head.sha.slice(0, 7) && !head.dirty && !run.dirty

const preferring = (
  runs: ReadonlyArray<IndexedRun>,
  wanted: (run: IndexedRun) => boolean
): ReadonlyArray<IndexedRun> => (runs.some(wanted) ? runs.filter(wanted) : runs)

const nearestFairRun = Effect.fnUntraced(function* (
  { sql, runs }: Snapshot,
  head: IndexedRun,
  { maxErrorRate }: Policy
) {
  const candidates = [
    (run: IndexedRun) => invalidity(run.status, run, maxErrorRate) === undefined,
    (run: IndexedRun) => head.commandId === null || run.commandId !== head.commandId,
    // So that running a blocked commit again doesn't clear it.
    (run: IndexedRun) => !isRetryOf(head, run)
  ].reduce(preferring, candidatesFor(runs, head))
  const nearest = yield* nearestBase(candidates, head)
  const siblings = candidates.filter(({ commandId }) => commandId !== null && commandId === nearest?.commandId)
  if (siblings.length < 2) return nearest

  // One command may write a log for each of several models.
  const modelsOf = ({ runId }: IndexedRun) => Effect.map(readHeader(sql, runId), (run) => stackOf(run).harnesses.join())
  const [own, ...theirs] = yield* Effect.forEach([head, ...siblings], modelsOf)
  return siblings[theirs.lastIndexOf(own ?? "")] ?? nearest
})

/** The suite's accepted baseline, else the nearest earlier run that makes a fair comparison. */
export const defaultBase = Effect.fnUntraced(function* (snapshot: Snapshot, head: IndexedRun) {
  const records = yield* Records
  const { entries } = yield* records.baselines
  const accepted = entries.findLast(
    ({ suite, runId }) =>
      suite === head.suite || snapshot.runs.some((run) => run.runId === runId && run.suite === head.suite)
  )
  const run = accepted
    ? snapshot.runs.find(({ runId }) => runId === accepted.runId)
    : yield* nearestFairRun(snapshot, head, policyOf(yield* records.policy))
  if (accepted && !run)
    return yield* new NotFound({
      message: `The accepted baseline, ${accepted.runId}, is not among the runs. Restore it, accept another, or pass a base.`
    })
  return run && ({ run, chosen: accepted ? "accepted" : "nearest" } satisfies Base)
})

function retries(runs: ReadonlyArray<IndexedRun>, head: IndexedRun): Array<string> {
  const worse = runs.filter(
    (run) =>
      run.suite === head.suite &&
      run.runId < head.runId &&
      isRetryOf(head, run) &&
      run.fail > head.fail &&
      (head.commandId === null || run.commandId !== head.commandId)
  )
  return worse.length > 0
    ? [
        `The same commit was run before, with more failures in ${plural(worse.length, "run")} (the last is ${worse.at(-1)?.runId}). Running again until it passes proves nothing.`
      ]
    : []
}

export interface Judged {
  readonly classified: Classified
  readonly draft: DecisionDraftOutput
}

export const judgeRuns = Effect.fnUntraced(function* (
  snapshot: Snapshot,
  head: IndexedRun | undefined,
  named: IndexedRun | undefined,
  { intent, reason }: Intent = {}
) {
  if (intent === "not_applicable" && !reason?.trim())
    return yield* new InvalidInput({
      message: "The intent not_applicable needs a reason: say why the change can't alter AI behaviour."
    })
  const { sql, runs } = snapshot
  const records = yield* Records
  const base: Base | undefined = named ? { run: named, chosen: "named" } : head && (yield* defaultBase(snapshot, head))
  const [before, after] = [
    base ? yield* readEvidence(sql, base.run.runId) : null,
    head ? yield* readEvidence(sql, head.runId) : null
  ]
  const history = before && after ? yield* readHistory(sql, runs, before, after) : new Map()
  const classified = classify({
    base: before,
    head: after,
    history,
    policy: policyOf(yield* records.policy),
    intent,
    reason
  })

  const { warnings, decision, ...drafted } = draftOf(classified, reason)
  const judged = classified.assessment ? head : undefined
  const draft: DecisionDraftOutput = {
    ...drafted,
    base: judged && base ? { runId: base.run.runId, chosen: base.chosen } : null,
    head: judged ? { runId: judged.runId } : null,
    decision,
    warnings: [
      ...snapshot.warnings,
      ...(yield* records.baselines).warnings,
      ...warnings,
      ...(judged ? retries(runs, judged) : [])
    ]
  }
  return { classified, draft } satisfies Judged
})
