import { mkdirSync, rmSync, statSync } from "node:fs"
import { dirname } from "node:path"
import * as Reactivity from "@effect/experimental/Reactivity"
import type { SqlClient } from "@effect/sql/SqlClient"
import { SqlError } from "@effect/sql/SqlError"
import * as SqliteClient from "@effect/sql-sqlite-node/SqliteClient"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import { INDEX_VERSION, indexSchema } from "./index-schema.js"
import { writing } from "./statements.js"

/** Names the file for an index of this version. It is first called by the first read. */
export type Locate = (version: number) => string

export interface IndexFile {
  readonly path: () => string
  /** The open index, made if need be. The same client comes back for as long as the same file is there. */
  readonly connect: Effect.Effect<SqlClient, SqlError>
  readonly close: Effect.Effect<void>
  readonly discard: Effect.Effect<void>
}

const SETTINGS = [
  "busy_timeout = 20",
  "page_size = 8192",
  "journal_mode = WAL",
  // A power cut may lose the last commits, which the next call indexes again.
  "synchronous = NORMAL",
  // So that a scrubbed secret doesn't linger in a free page.
  "secure_delete = ON",
  // A page that several runs in a row change is then written to the main file once.
  "wal_autocheckpoint = 6000",
  "journal_size_limit = 67108864"
]

const inodeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.ino

const prepare = Effect.fnUntraced(function* (sql: SqlClient) {
  const version = Effect.map(sql<{ user_version: number }>`PRAGMA user_version`, ([row]) => row?.user_version)
  for (const setting of SETTINGS) yield* sql.unsafe(`PRAGMA ${setting}`)
  const create = Effect.forEach([...indexSchema, `PRAGMA user_version = ${INDEX_VERSION}`], (statement) =>
    sql.unsafe(statement)
  )
  const isNew = Effect.map(version, (found) => found === 0)
  if (yield* isNew) yield* writing(sql)(Effect.whenEffect(create, isNew))
  if ((yield* version) !== INDEX_VERSION)
    return yield* new SqlError({ cause: null, message: "another version wrote it" })
})

/** Nothing touches the disk before the first `connect`. Callers take turns: nothing here is safe to interleave. */
export const makeIndexFile = Effect.fnUntraced(function* (locate: Locate) {
  let open:
    | { readonly sql: SqlClient; readonly scope: Scope.CloseableScope; readonly inode: number | undefined }
    | undefined
  let path: string | undefined

  const close = Effect.suspend(() => {
    const scope = open?.scope
    open = undefined
    return scope ? Scope.close(scope, Exit.void) : Effect.void
  })
  yield* Effect.addFinalizer(() => close)

  const reopen = Effect.gen(function* () {
    yield* close
    path = locate(INDEX_VERSION)
    mkdirSync(dirname(path), { recursive: true })
    const scope = yield* Scope.make()
    const sql = yield* SqliteClient.make({ filename: path, disableWAL: true, prepareCacheSize: 400 }).pipe(
      Scope.extend(scope),
      Effect.provide(Reactivity.layer)
    )
    open = { sql, scope, inode: inodeOf(path) }
    yield* Effect.onError(prepare(sql), () => close)
    return sql
  }).pipe(Effect.catchAllDefect((cause) => new SqlError({ cause, message: "Failed to open the index" })))

  const file: IndexFile = {
    path: () => path ?? locate(INDEX_VERSION),
    connect: Effect.suspend(() => (open && path && open.inode === inodeOf(path) ? Effect.succeed(open.sql) : reopen)),
    close,
    discard: Effect.zipRight(
      close,
      Effect.ignore(
        Effect.try(() => {
          for (const suffix of ["-wal", "-shm", ""]) rmSync(file.path() + suffix, { force: true, recursive: true })
        })
      )
    )
  }
  return file
})
