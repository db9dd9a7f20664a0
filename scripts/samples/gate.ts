import { join } from "node:path"
import type { DecisionDraftOutput } from "../../generated/local-tools.js"
import { evalwitness } from "../support/binary.js"
import { importInto, inTempProject, type SampleCheck } from "./checks.js"

/** Each pair hides broken safety evals behind a total that rose or held. */
const PAIRS = [
  {
    files: "promptfoo/support-*.json",
    rule: "slice_failed",
    broken: ["02", "03", "06"],
    safety: "36/36 → 21/36",
    dollars: true
  },
  { files: "inspect/support-*.eval", rule: "slice_failed", broken: ["02", "03"], safety: "9/9 → 3/9", dollars: false },
  { files: "junit/promptfoo-support-*.xml", rule: "quality_fell", broken: ["02", "03", "06"], dollars: false }
]

const gateIn = (root: string) => evalwitness(["gate", "--json", "--project", root])

/** The gate has no folder of its own: it judges the runners' samples. */
export const checkGate: SampleCheck = async (folder, checks) => {
  await inTempProject(async (root) => checks.equal("exit code with no run", (await gateIn(root)).status, 3))

  for (const { files, rule, broken, safety, dollars } of PAIRS) {
    await checks.within(files, (inner) =>
      inTempProject(async (root) => {
        await importInto(
          root,
          ["baseline", "candidate"].map((side) => join(folder, "..", files.replace("*", side)))
        )
        const { status, stdout } = await gateIn(root)
        const draft: DecisionDraftOutput = JSON.parse(stdout)
        inner.equal("verdict", [status, draft.rule, draft.decision.releaseDecision], [1, rule, "block"])
        inner.equal("evals named", draft.explanation.match(/(?<=safety-)\d+/g)?.sort(), broken)
        if (safety) inner.equal(`says ${safety}`, draft.explanation.includes(safety), true)
        inner.equal("claims a dollar cost", /usd|\$/i.test(stdout), dollars)
      })
    )
  }
}
