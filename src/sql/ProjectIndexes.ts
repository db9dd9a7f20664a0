import { rmSync, statSync } from "node:fs"
import { join } from "node:path"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Layer from "effect/Layer"
import * as RcMap from "effect/RcMap"
import * as Scope from "effect/Scope"
import { groupBy, sortBy, sum } from "../domain/collections.js"
import { Limits } from "../domain/settings.js"
import type { Catalog } from "../records/catalog/Catalog.js"
import { catalogRecords } from "../records/catalog/catalog-records.js"
import { namesIn } from "../records/files.js"
import { Records } from "../records/Records.js"
import { RunIndex } from "./RunIndex.js"

const projectOf = (fileName: string): number => Number.parseInt(fileName, 10)

/** Removes the indexes that were written longest ago, other than those in use, until the rest fit. */
function prune(folder: string, maxBytes: number, inUse: ReadonlySet<number>): void {
  const files = namesIn(folder).map((name) => ({ name, ...statSync(join(folder, name)) }))
  let bytes = sum(files.map(({ size }) => size))
  const indexes = groupBy(files, ({ name }) => name.replace(/-(?:wal|shm)$/, ""))
  for (const [name, parts] of sortBy(indexes, ([, [file]]) => file.mtimeMs)) {
    if (bytes <= maxBytes || inUse.has(projectOf(name))) continue
    for (const part of parts) rmSync(join(folder, part.name))
    bytes -= sum(parts.map(({ size }) => size))
  }
}

const make = Effect.fnUntraced(function* (folder: string) {
  const { maxOpenIndexes, maxCacheBytes } = yield* Limits
  /** In the order of their last use. */
  const recent = new Set<number>()

  const open = Effect.fnUntraced(function* (projectId: number) {
    Either.try(() => prune(folder, maxCacheBytes, recent))
    const records = Layer.succeed(Records, yield* catalogRecords(projectId))
    return yield* Layer.build(
      Layer.provideMerge(
        RunIndex.layer((version) => join(folder, `${projectId}-${version}.sqlite`)),
        records
      )
    )
  })
  // One that is let go stays open until the calls that are using it have ended.
  const indexes = yield* RcMap.make({ lookup: open, idleTimeToLive: "1 hour" })

  const noteUse = (projectId: number): Effect.Effect<void> =>
    Effect.suspend(() => {
      recent.delete(projectId)
      const [oldest = projectId] = recent.add(projectId)
      return recent.size > maxOpenIndexes && recent.delete(oldest) ? RcMap.invalidate(indexes, oldest) : Effect.void
    })

  return ProjectIndexes.of({
    use: (projectId, work) =>
      Effect.scopedWith((scope) =>
        Effect.zipRight(noteUse(projectId), RcMap.get(indexes, projectId)).pipe(
          Scope.extend(scope),
          Effect.flatMap((services) => Effect.provide(work, services))
        )
      )
  })
})

/** The remote server's indexes, one for each project. Only so many are open, and they take only so much disk. */
export class ProjectIndexes extends Context.Tag("evalwitness/ProjectIndexes")<
  ProjectIndexes,
  {
    readonly use: <A, E, R>(
      projectId: number,
      work: Effect.Effect<A, E, R>
    ) => Effect.Effect<A, E, Exclude<R, Records | RunIndex>>
  }
>() {
  static readonly layer = (folder: string): Layer.Layer<ProjectIndexes, never, Catalog> =>
    Layer.scoped(ProjectIndexes, make(folder))
}

/** Runs work that was written for one project, as the local tools are, on a project of the catalog. */
export const inProjectIndex = <A, E, R>(projectId: number, work: Effect.Effect<A, E, R>) =>
  Effect.flatMap(ProjectIndexes, (indexes) => indexes.use(projectId, work))
