import * as Effect from "effect/Effect"
import type { PushedRun } from "../../generated/api.js"
import { Caller, member } from "../auth/Caller.js"
import { type Failure, InvalidInput } from "../domain/errors.js"
import { digest } from "../domain/identity.js"
import type { Draft } from "../domain/run.js"
import { catalogRecords } from "../records/catalog/catalog-records.js"
import { ensureProject, findProject } from "../records/catalog/projects.js"
import { findCatalogRun } from "../records/catalog/runs.js"
import { BaselineFrozen } from "../records/catalog/store-run.js"
import { findSuite, storableName } from "../records/catalog/suites.js"
import { Records } from "../records/Records.js"
import { inProjectIndex } from "../sql/ProjectIndexes.js"
import { keepRun } from "./keep-run.js"

export interface Destination {
  readonly projectKey: string
  readonly environment?: string | undefined
  /** The id of a pending run that this one completes. */
  readonly run?: number | undefined
}

/** A request that another replica overtook succeeds once it has looked again. */
export const lookingAgain = <A, R>(change: Effect.Effect<A, Failure, R>): Effect.Effect<A, Failure, R> =>
  Effect.retry(change, { times: 3, while: ({ _tag }) => _tag === "Unavailable" })

/** Tidies the texts that become columns of the catalog. */
const storable = (draft: Draft, suite: string | undefined): Draft => ({
  ...draft,
  suite: suite === undefined ? undefined : storableName(suite) || undefined,
  format: storableName(draft.format),
  origin: draft.origin && {
    ...draft.origin,
    identities: draft.origin.identities
      ?.slice(0, 8)
      .map((identity) => (/^\w{1,64}$/.test(identity) ? identity : digest(identity)))
  }
})

/** Keeps an uploaded run exactly as `import` would, with the catalog for its records. */
export const receiveRun = Effect.fnUntraced(function* (
  draft: Draft,
  { projectKey, environment, run: pendingId }: Destination
) {
  const [{ organizationId, name: by }, { account }] = [yield* member, yield* Caller]
  const project = yield* pendingId === undefined
    ? ensureProject(organizationId, projectKey)
    : findProject(organizationId, projectKey)
  const pending =
    pendingId === undefined
      ? undefined
      : yield* findCatalogRun({ organizationId, projectId: project.id, id: pendingId })
  const suite = pending ? (yield* findSuite(organizationId, pending.suiteId)).name : draft.suite
  const records = yield* catalogRecords(project.id, {
    connectorKey: account,
    by,
    environment: environment ?? pending?.environment ?? "dev",
    completes: pending?.id
  })

  const keeping = inProjectIndex(project.id, Effect.provideService(keepRun(storable(draft, suite)), Records, records))
  const { run, duplicate } = yield* lookingAgain(keeping).pipe(
    Effect.mapError((failure) =>
      failure instanceof BaselineFrozen ? new InvalidInput({ message: failure.message }) : failure
    ),
    Effect.catchIf(
      ({ _tag }) => _tag === "Unavailable" && pending !== undefined && pending.status !== "pending",
      () =>
        new InvalidInput({ message: `Run ${pendingId} is not pending: it holds other results. Push without --run.` })
    )
  )
  const { id, suiteId } = yield* findCatalogRun({ organizationId, projectId: project.id, sourceRunId: run.runId })
  const warnings = [
    ...(run.origin?.warnings ?? []),
    ...(pending && pending.id !== id
      ? [`These results are already run ${id}, so run ${pending.id} was not completed.`]
      : [])
  ]
  const pushed: PushedRun = {
    id,
    evaluationId: suiteId,
    runId: run.runId,
    format: run.format,
    suite: run.suite,
    duplicate,
    summary: run.summary,
    warnings
  }
  return pushed
})
