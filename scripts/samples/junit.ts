import { join } from "node:path"
import { type Run, totalTokens } from "../../src/domain/run.js"
import { distinct } from "../../src/helpers/collections.js"
import { resultOf } from "../../test/harness/clients.js"
import {
  countsOf,
  expectedIn,
  type Figures,
  importInto,
  inTempProject,
  type SampleCheck,
  throughOneClient
} from "./checks.js"

function measure({ evals, cost }: Run): Figures {
  const attempts = evals.flatMap((evaluation) => evaluation.attempts)
  return {
    cases: evals.length,
    // expected.json counts the default cell even in a run with no case.
    cells: Math.max(1, distinct(attempts.map(({ cell }) => cell)).length),
    ...countsOf(attempts),
    tokens: totalTokens(cost?.usage),
    cost_usd: cost?.usd
  }
}

export const checkJunit: SampleCheck = async (folder, checks) => {
  for (const [name, { testcase_elements, ...expected }] of expectedIn<Figures>(folder)) {
    await checks.within(name, (ofFile) =>
      inTempProject(async (root) => {
        await importInto(root, [join(folder, name)])
        await throughOneClient(root, ofFile, async (client, inner) => {
          const measured = measure(await resultOf<Run>(client, "show", { limit: 100 }))
          for (const [figure, value] of Object.entries(expected)) inner.equal(figure, measured[figure], value)
        })
      })
    )
  }
}
