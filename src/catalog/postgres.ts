import * as Reactivity from "@effect/experimental/Reactivity"
import * as SqlClient from "@effect/sql/SqlClient"
import { defaultTransforms } from "@effect/sql/Statement"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import { snakeToCamel } from "effect/String"
import { InvalidInput } from "../domain/errors.js"
import { withLibpqTls } from "./postgres-tls.js"

/** The object ids of PostgreSQL's integer and floating-point types. Every other column of ours is text. */
const NUMERIC_TYPES = new Set([20, 21, 23, 700, 701, 1700])

export const openPostgres = Effect.fnUntraced(function* (url: string) {
  if (!/^postgres(?:ql)?:\/\//i.test(url))
    return yield* new InvalidInput({
      message: "The database URL must look like postgres://user:password@host/database."
    })
  const PgClient = yield* Effect.promise(() => import("@effect/sql-pg/PgClient"))
  const pool = yield* PgClient.make({
    url: Redacted.make(yield* withLibpqTls(url)),
    applicationName: "evalwitness",
    connectTimeout: "3 seconds",
    types: { getTypeParser: (type: number) => (NUMERIC_TYPES.has(type) ? Number : String) } as never
  })
  // PgClient cancels an interrupted statement from a second connection, but frees the first as soon as the statement
  // ends, so a late cancel stops another request's statement. A reserved connection is held until the cancel is done.
  return yield* SqlClient.make({
    // Interrupting the wait for a connection would leak it.
    acquirer: Effect.uninterruptible(pool.reserve),
    compiler: PgClient.makeCompiler(undefined, false),
    transformRows: defaultTransforms(snakeToCamel, false).array,
    spanAttributes: [["db.system.name", "postgresql"]]
  })
}, Effect.provide(Reactivity.layer))
