import type { Database } from "better-sqlite3"
import { listed } from "../../domain/text.js"

/** Longer than any real name, and short enough to compare quickly. */
const LONGEST_NAME = 64

function editDistance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, j) => j)
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1]
    for (let j = 0; j < b.length; j++)
      row.push(Math.min((above[j] ?? 0) + Number(a[i] !== b[j]), (above[j + 1] ?? 0) + 1, (row[j] ?? 0) + 1))
    above = row
  }
  return above[b.length] ?? 0
}

/** Of equally near names, the first. */
const nearest = (wrong: string, names: ReadonlyArray<string>): string | undefined =>
  names.map((name) => ({ name, distance: editDistance(wrong, name) })).sort((a, b) => a.distance - b.distance)[0]?.name

/** The real name nearest to the one that SQLite's message says is missing, as a sentence. */
export function suggestion(db: Database, sql: string, message: string): string | undefined {
  const missing = /^no such (table|column): "?(?:\w+\.)*([^"]+)|^cannot join using column (\S+)/.exec(message)
  if (!missing) return undefined
  const wrong = (missing[2] ?? missing[3] ?? "").toLowerCase().slice(0, LONGEST_NAME)
  const tables = db
    .prepare<[], string>("SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') ORDER BY type, name")
    .pluck()
    .all()
    .filter((name) => !/^(?:_|sqlite_)/.test(name))
  if (missing[1] === "table") return `The nearest table is ${nearest(wrong, tables)}.`

  const words = new Set(sql.toLowerCase().match(/\w+/g))
  const columns = tables
    .sort((a, b) => Number(words.has(b)) - Number(words.has(a)))
    .flatMap((table) =>
      db
        .prepare<[string], string>("SELECT name FROM pragma_table_info(?)")
        .pluck()
        .all(table)
        .map((name) => ({ table, name }))
    )
  const column = nearest(
    wrong,
    columns.map(({ name }) => name)
  )
  const owners = columns.filter(({ name }) => name === column).map(({ table }) => table)
  return `The nearest column is ${column}, in ${listed(owners, 4)}.`
}
