import * as Command from "@effect/cli/Command"
import * as Effect from "effect/Effect"
import { contracts } from "../../../generated/local-tools.js"
import { writeAtomically } from "../../records/files.js"
import { Registry } from "../../registry/Registry.js"
import { evidencePage } from "../../tools/apps.js"
import { inProject } from "../in-project.js"
import { optionalArgument, projectFlags, RUN_FORMS, requiredFlag, textFlag } from "../options.js"
import { forTerminal, print } from "../terminal.js"

export const report = Command.make(
  "report",
  {
    run: optionalArgument("RUN", RUN_FORMS),
    out: requiredFlag("out", "FILE", "Where to write the page."),
    base: textFlag("base", "RUN", "Default: the suite's accepted baseline, else its nearest earlier run."),
    ...projectFlags
  },
  ({ run = "latest", out, base, ...flags }) =>
    inProject(
      flags,
      Effect.fnUntraced(function* () {
        const registry = yield* Registry
        const { value, meta } = yield* registry.call(contracts.decision_draft.name, { base, head: run })
        yield* writeAtomically(out, yield* evidencePage(value, meta))
        yield* print(forTerminal(`Wrote ${out}`))
      })
    )
).pipe(Command.withDescription("Write a run's evidence as one HTML file."))
