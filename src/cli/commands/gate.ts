import * as Command from "@effect/cli/Command"
import * as Effect from "effect/Effect"
import { contracts } from "../../../generated/local-tools.js"
import { InvalidInput } from "../../domain/errors.js"
import { pullRequestComment } from "../../domain/gate/comment.js"
import { NEEDS_A_LOOK, PASS } from "../../domain/gate/rules.js"
import { callTool, exitWith, inProject, report } from "../in-project.js"
import { choiceFlag, json, projectFlags, RUN_FORMS, switchFlag, textFlag } from "../options.js"
import { gateScreen } from "../screens/gate.js"
import { print } from "../terminal.js"

export const intentFlags = {
  intent: choiceFlag(
    "intent",
    ["not_applicable", "question", "planned"],
    "Say that there is no change to judge, and why not."
  ),
  reason: textFlag("reason", "TEXT", "With --intent not_applicable: why the change can't alter AI behaviour.")
}

export const gate = Command.make(
  "gate",
  {
    base: textFlag("base", "RUN", "Default: the suite's accepted baseline, else its nearest earlier run."),
    head: textFlag("head", "RUN", RUN_FORMS),
    strict: switchFlag("strict", "Exit 3, not 0, unless the decision is promote."),
    markdown: switchFlag("markdown", "Print a pull request comment."),
    ...intentFlags,
    json,
    ...projectFlags
  },
  ({ base, head, intent, reason, strict, markdown, ...flags }) =>
    inProject(
      flags,
      Effect.fnUntraced(function* () {
        if (markdown && flags.json) return yield* new InvalidInput({ message: "Pass --markdown or --json, not both." })
        const drafted = yield* callTool(contracts.decision_draft, { base, head, intent, reason })
        const heldBack = strict && drafted.exitCode === PASS && drafted.decision.releaseDecision !== "promote"
        const draft = heldBack
          ? {
              ...drafted,
              exitCode: NEEDS_A_LOOK,
              explanation: `${drafted.explanation} With --strict, only promote passes.`
            }
          : drafted
        yield* markdown ? print(pullRequestComment(draft)) : report(draft, flags.json, gateScreen)
        yield* exitWith(draft.exitCode)
      })
    )
).pipe(Command.withDescription("Decide whether a change can ship. Exits 0, 1 (blocked) or 3 (needs a look)."))
