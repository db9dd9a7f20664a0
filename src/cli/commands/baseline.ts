import { userInfo } from "node:os"
import { resolve } from "node:path"
import * as Command from "@effect/cli/Command"
import * as Effect from "effect/Effect"
import { BaselineEntries } from "../../../generated/api.js"
import { Baseline } from "../../../generated/baseline.js"
import { InvalidInput } from "../../domain/errors.js"
import { invalidity } from "../../domain/gate/evidence.js"
import { policyOf } from "../../domain/gate/policy.js"
import { Masking } from "../../domain/settings.js"
import { forStorage } from "../../domain/stored-run.js"
import { withFilesInside } from "../../records/attempt-files.js"
import { git } from "../../records/git.js"
import { OWN_FOLDER } from "../../records/locate-project.js"
import { Records } from "../../records/Records.js"
import { asOnlyWriter } from "../../records/write-lock.js"
import { readRun } from "../../sql/documents.js"
import { withIndex } from "../../sql/RunIndex.js"
import { baselineEntry } from "../../tools/accept-baseline.js"
import { findRun } from "../../tools/find-run.js"
import { callApi } from "../../transport/api-client.js"
import { commandGroup } from "../command-group.js"
import { inProject, report } from "../in-project.js"
import { json, optionalArgument, projectFlags, RUN_FORMS, requiredFlag, textFlag } from "../options.js"
import { remoteFlags, serverAt } from "../remote-flags.js"
import { acceptedScreen, baselineLogScreen } from "../screens/baseline.js"
import { forTerminal, print, printJson } from "../terminal.js"

const whoIsAsking = (root: string): Effect.Effect<string> =>
  Effect.flatMap(git(root, "config", "user.name"), (name) =>
    Effect.orElseSucceed(
      Effect.try(() => process.env.GITHUB_ACTOR || name || userInfo().username),
      () => "unknown"
    )
  )

const acceptHere = Effect.fnUntraced(function* (root: string, reference: string | undefined, reason: string) {
  const [records, by] = [yield* Records, yield* whoIsAsking(root)]
  const { run, entry, copy } = yield* withIndex(
    Effect.fnUntraced(function* (snapshot) {
      const run = yield* findRun(snapshot, reference)
      const isKept = run.location.startsWith(`${OWN_FOLDER}/`)
      return {
        run,
        entry: yield* baselineEntry(snapshot, run, by, reason),
        copy: isKept ? null : yield* readRun(snapshot.sql, run.runId)
      }
    })
  )
  // A log that is read in place may be cleaned away, and the baseline must outlive it.
  if (copy) yield* records.keep(forStorage(yield* withFilesInside(copy, resolve(root, run.location)), yield* Masking))
  yield* records.addBaseline(entry)
  const flaw = invalidity(run.status, run, policyOf(yield* records.policy).maxErrorRate)
  if (flaw) yield* Effect.logWarning(`Warning: this run ${flaw}, so the gate will not judge against it.`)
  return entry
})

type Where = { readonly url: string | undefined; readonly projectKey: string | undefined }

const needsUrl = ({ url, projectKey }: Where): Effect.Effect<void, InvalidInput> =>
  url === undefined && projectKey !== undefined
    ? new InvalidInput({ message: "--project-key needs --url." })
    : Effect.void

const accept = Command.make(
  "accept",
  {
    run: optionalArgument("RUN", `${RUN_FORMS} With --url, also a run's id on the server.`),
    reason: requiredFlag("reason", "TEXT", "Why, for the log."),
    ...remoteFlags,
    json,
    ...projectFlags
  },
  Effect.fnUntraced(function* ({ run, reason, ...flags }) {
    yield* needsUrl(flags)
    const body = JSON.stringify({ projectKey: flags.projectKey, run, reason: (yield* Masking).text(reason) })
    const entry = flags.url
      ? yield* callApi(
          yield* serverAt(flags.url),
          { method: "POST", path: "/api/baselines", body, scope: "eval:write" },
          Baseline
        )
      : yield* inProject(flags, ({ root }) => asOnlyWriter(root, acceptHere(root, run, reason)))
    yield* flags.json ? printJson(entry) : print(acceptedScreen(forTerminal(entry)))
  })
).pipe(Command.withDescription("Make a run the one that its suite's later runs are judged against."))

const log = Command.make(
  "log",
  { suite: textFlag("suite", "NAME", "Only this suite's baselines."), ...remoteFlags, json, ...projectFlags },
  Effect.fnUntraced(function* ({ suite, ...flags }) {
    yield* needsUrl(flags)
    const request = {
      method: "GET",
      path: "/api/baselines",
      query: { projectKey: flags.projectKey },
      scope: "runs:read"
    } as const
    const { entries, ...others } = flags.url
      ? yield* callApi(yield* serverAt(flags.url), request, BaselineEntries)
      : yield* inProject(flags, () => Effect.flatMap(Records, (records) => records.baselines))
    const history = entries.filter((entry) => !suite || entry.suite.toLowerCase() === suite.toLowerCase()).reverse()
    yield* report(
      (yield* Masking).value({ current: history[0] ?? null, history, ...others }),
      flags.json,
      baselineLogScreen
    )
  })
).pipe(Command.withDescription("List the accepted baselines, newest first, with who accepted each and why."))

export const baseline = commandGroup("baseline", "Accept and list the runs that the gate judges against.", [
  accept,
  log
])
