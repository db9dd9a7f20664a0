import * as Args from "@effect/cli/Args"
import * as Command from "@effect/cli/Command"
import * as Effect from "effect/Effect"
import type { ImportedRun, ImportReport } from "../../../generated/import-report.js"
import { Masking } from "../../domain/settings.js"
import { asOnlyWriter } from "../../records/write-lock.js"
import { keepRun } from "../../writes/keep-run.js"
import { exitWith, inProject, report } from "../in-project.js"
import { argument, json, projectFlags } from "../options.js"
import { eachRun, labelFlags } from "../results-files.js"
import { importScreen } from "../screens/import.js"
import { printError } from "../terminal.js"

export const resultPaths = Args.atLeast(
  argument("PATH", "Results files, or folders of them. The format is recognised by content."),
  1
)

export const reportImport = Effect.fnUntraced(function* (unmasked: ImportReport, asJson: boolean, next: string) {
  const result = (yield* Masking).value(unmasked)
  yield* report(result, asJson, (shown) => importScreen(shown, next))
  if (!asJson) for (const { file, reason } of result.rejected) yield* printError(`Rejected ${file}: ${reason}`)
  if (result.rejected.length > 0) yield* exitWith(2)
})

export const importCommand = Command.make(
  "import",
  { paths: resultPaths, ...labelFlags, json, ...projectFlags },
  (flags) =>
    inProject(
      flags,
      Effect.fnUntraced(function* (layout) {
        const result = yield* eachRun(flags.paths, flags, layout, (draft, file) =>
          Effect.map(
            asOnlyWriter(layout.root, keepRun(draft)),
            ({ run: { runId, format, suite, summary, origin }, duplicate }): ImportedRun => ({
              file,
              runId,
              format,
              suite,
              duplicate,
              summary,
              warnings: origin?.warnings?.length ? origin.warnings : undefined
            })
          )
        )
        yield* reportImport(result, flags.json, "Next: evalwitness failures")
      })
    )
).pipe(Command.withDescription("Keep a runner's results in this project."))
