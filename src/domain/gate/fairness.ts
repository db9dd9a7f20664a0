import { sourceChanges } from "../changes.js"
import { distinct, present, sum } from "../collections.js"
import { plural } from "../text.js"
import type { Assessment } from "./classify.js"
import { cellsOf, cellsRun, type RunEvidence } from "./evidence.js"
import { names } from "./wording.js"

/** What makes a comparison unfair. These are warnings: none changes the verdict. */

const judgeOf = ({ stack }: RunEvidence): string =>
  JSON.stringify([stack?.judge?.model, stack?.judge?.version, stack?.judge?.threshold])

function cachedRepeats(role: string, run: RunEvidence | null): string | null {
  const repeats = sum((run ? cellsOf(run) : []).map(({ cached, counted }) => (counted > 1 ? cached : 0)))
  return repeats > 0
    ? `${plural(repeats, "repeated attempt")} of the ${role} came from a cache, yet count as independent. Run with the cache off.`
    : null
}

export function unfairness({ base, head, evals, cells }: Assessment): Array<string> {
  const idsOf = (some: ReadonlyArray<{ readonly evalId: string }>): string =>
    names(distinct(some.map(({ evalId }) => evalId)))
  const differing = (part: string) =>
    cells.filter(
      ({ base, head }) => base && (base.fingerprintParts[part] ?? null) !== (head.fingerprintParts[part] ?? null)
    )
  const rejudged = differing("judge")
  const edits = evals.shared.flatMap(([before, after]) =>
    sourceChanges(before.sources, after.sources).map(({ path }) => ({ evalId: after.id, path }))
  )
  const edited = [...edits, ...differing("sources")]
  const unjudged = cells.filter(({ slices, head }) => slices.length > 0 && head.counted === 0 && head.errors > 0)
  const dropped = evals.shared.filter(([before, after]) => cellsRun(after) > 0 && cellsRun(after) < cellsRun(before))

  return present([
    base && base.suite !== head.suite
      ? `The runs belong to different suites, "${base.suite}" and "${head.suite}".`
      : null,
    rejudged.length > 0 || (base && judgeOf(base) !== judgeOf(head))
      ? `The judge changed, so a difference may be in the grading${rejudged.length > 0 ? `: ${idsOf(rejudged)}` : ""}.`
      : null,
    edited.length > 0
      ? `The evals themselves changed (${names(distinct(edits.map(({ path }) => path))) || "inputs or assertions"}), so they may measure something else: ${idsOf(edited)}.`
      : null,
    cachedRepeats("baseline", base),
    cachedRepeats("candidate", head),
    unjudged.length > 0
      ? `These protected evals have a cell with only infrastructure errors: ${idsOf(unjudged)}.`
      : null,
    dropped.length > 0
      ? `These evals now run on fewer models or prompts: ${names(dropped.map(([, { id }]) => id))}.`
      : null
  ])
}
