import { statSync } from "node:fs"
import { basename, join, relative, resolve, sep } from "node:path"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { messageOf, Unavailable, UnreadableFile } from "../domain/errors.js"
import { RUN_ID } from "../domain/run-id.js"
import { recordText, type StoredRun } from "../domain/stored-run.js"
import { readRun } from "../readers/read-run.js"
import { namesIn, writeAtomically } from "./files.js"
import { ancestry } from "./git.js"
import { OWN_FOLDER, type ProjectLayout } from "./locate-project.js"
import { type RecordEntry, Records } from "./Records.js"
import { analyses, folderOf, sideFile } from "./side-files.js"

interface Shelf {
  readonly folder: string
  readonly rank: number
  readonly recorded: boolean
  readonly holds: (name: string) => boolean
}

const isReevalRecord = (name: string): boolean => name.endsWith(".json") && RUN_ID.test(name.slice(0, -".json".length))

/** Undefined when the file vanished since it was listed. */
function stampOf(path: string): string | undefined {
  const facts = statSync(path, { throwIfNoEntry: false })
  return facts?.isFile() ? `${facts.size}:${facts.mtimeMs}:${facts.ctimeMs}` : undefined
}

/** Records as files in a project's folder. */
export function projectFolder(layout: ProjectLayout): Layer.Layer<Records> {
  const { root } = layout
  const locationOf = (path: string): string => relative(root, path).replaceAll(sep, "/")
  const kept: Shelf = {
    folder: join(root, OWN_FOLDER, "runs"),
    rank: 1,
    recorded: true,
    holds: (name) => /^[^.].*\.json$/i.test(name)
  }
  const shelves: ReadonlyArray<Shelf> = [
    { folder: layout.historyDir, rank: 0, recorded: true, holds: isReevalRecord },
    kept,
    { folder: join(root, ".reeval", "runs"), rank: 2, recorded: false, holds: isReevalRecord }
  ]

  const entriesOn = ({ folder, rank, recorded, holds }: Shelf, names = namesIn(folder)): Array<RecordEntry> => {
    const shown = locationOf(folder)
    return names.filter(holds).flatMap((name) => {
      const stamp = stampOf(folder + sep + name)
      return stamp ? [{ location: shown ? `${shown}/${name}` : name, stamp, rank, recorded }] : []
    })
  }

  const list = Effect.try({
    try: () => ({ entries: shelves.flatMap((shelf) => entriesOn(shelf)), warnings: layout.warnings }),
    catch: (error) =>
      new Unavailable({
        message: `Could not list the project's runs (${messageOf(error)}). Check the folder's permissions.`
      })
  })

  const load = Effect.fnUntraced(function* (location: string) {
    const draft = yield* readRun(resolve(root, location), layout.limits, location)
    const name = basename(location)
    if (!isReevalRecord(name) || name === `${draft.runId}.json`) return draft
    const reason = draft.runId
      ? `it holds the run ${draft.runId}. Give the file that name.`
      : "it is not a run record. Move it out, and use `evalwitness import`."
    return yield* new UnreadableFile({ file: location, reason })
  })

  const keep = Effect.fnUntraced(function* (stored: StoredRun) {
    const name = `${stored.run.runId}.json`
    yield* writeAtomically(join(kept.folder, name), recordText(stored))
    const [entry] = entriesOn(kept, [name])
    return (
      entry ?? (yield* new Unavailable({ message: `${name} was removed as soon as it was written. Import it again.` }))
    )
  })

  return Layer.succeed(Records, {
    list,
    load,
    keep,
    sideFile: (location, ref) => sideFile(folderOf(resolve(root, location)), ref),
    analyses: (location, runId) => analyses(root, folderOf(resolve(root, location)), runId),
    ancestry: (commit, most) => ancestry(root, commit, most)
  })
}
