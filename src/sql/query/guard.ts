import type { Database, Statement } from "better-sqlite3"

/** Decides what a caller may run. The driver has no authorizer, so the statement's compiled program is read instead. */

export type Bound = string | number | bigint | null

export type Guard = (sql: string, params: ReadonlyArray<Bound>) => Statement<Array<Bound>, Array<unknown>>

interface Instruction {
  readonly opcode: string
  readonly p2: number
  readonly p3: number
  readonly p4: string | null
}

/** They hold the salt, the hashes of secrets and the paths of files. */
const PRIVATE_TABLES = ["_meta", "_files", "_runs"]

const MAIN_DATABASE = 0

/** Nothing follows it in the pattern, so it never backtracks into a comment. */
const SPACE_AND_COMMENTS = /^(?:\s+|--[^\n]*|\/\*.*?(?:\*\/|$))*/s

const ONLY_READS = "Only one SELECT, or WITH … SELECT, can be run: the index is read-only."

export function guardOf(db: Database): Guard {
  const programOf = (sql: string, params: ReadonlyArray<Bound> = []): Array<Instruction> =>
    db.prepare<Array<Bound>, Instruction>(`EXPLAIN ${sql}`).all(...params)

  // A program names a virtual table only by its address, which is stable on one connection.
  const jsonTables = programOf("SELECT 1 FROM json_each('[]'), json_tree('[]')")
    .filter(({ opcode }) => opcode === "VOpen")
    .map(({ p4 }) => p4)

  // An index of a table holds its values too.
  const privatePages = db
    .prepare("SELECT rootpage FROM sqlite_schema WHERE tbl_name IN (SELECT value FROM json_each(?))")
    .pluck()
    .all(JSON.stringify(PRIVATE_TABLES))

  return (text, params) => {
    const sql = text.replace(SPACE_AND_COMMENTS, "")
    // Before `prepare`, in which some pragmas already take effect.
    if (!/^(?:select|with)\b/i.test(sql)) throw new Error(ONLY_READS)
    const statement = db.prepare<Array<Bound>, Array<unknown>>(sql)
    if (!statement.readonly || !statement.reader) throw new Error(ONLY_READS)

    for (const { opcode, p2, p3, p4 } of programOf(sql, params)) {
      if (opcode === "VOpen" && !jsonTables.includes(p4))
        throw new Error("Of the virtual tables, only json_each and json_tree can be read.")
      if ((opcode === "OpenRead" || opcode === "ReopenIdx") && p3 === MAIN_DATABASE && privatePages.includes(p2))
        throw new Error(`The index's bookkeeping (${PRIVATE_TABLES.join(", ")}) can't be read.`)
    }
    return statement
  }
}
