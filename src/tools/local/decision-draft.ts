import * as Effect from "effect/Effect"
import { contracts } from "../../../generated/local-tools.js"
import { MOST_SLICES, withFewerSlices } from "../../domain/gate/draft.js"
import { clip } from "../../domain/text.js"
import { defineTool } from "../../registry/define-tool.js"
import { withIndex } from "../../sql/RunIndex.js"
import { evidenceMeta } from "../evidence-meta.js"
import { findRun } from "../find-run.js"
import { judgeRuns } from "../judge-runs.js"

export const decisionDraft = defineTool(contracts.decision_draft, ({ base, head, ...intent }) =>
  withIndex(
    Effect.fnUntraced(function* (snapshot) {
      const candidate = head || snapshot.runs.length > 0 ? yield* findRun(snapshot, head) : undefined
      const judged = yield* judgeRuns(snapshot, candidate, base ? yield* findRun(snapshot, base) : undefined, intent)
      const { draft } = judged
      const shortened = (n: number) => ({
        ...draft,
        decision: withFewerSlices(draft.decision, n),
        warnings: draft.warnings.slice(0, 4).map((warning) => clip(warning, 200)),
        cut: `Shows up to ${n} protected slices, failing ones first, and shortened warnings. \`evalwitness gate --json\` prints all.`
      })
      const meta = yield* evidenceMeta(snapshot, judged.classified, { excerpts: true })
      return { whole: draft, cuts: [{ most: MOST_SLICES, least: 1, keep: shortened }], meta }
    })
  )
)
