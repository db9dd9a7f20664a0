import type { QueryResult, QuerySchemaOutput } from "../../../generated/local-tools.js"
import { plural } from "../../domain/text.js"
import { indented, lines, paint, paragraphs, table } from "../terminal.js"

type Value = QueryResult["rows"][number][string] | undefined

/** Numbers are aligned on the right. */
export function queryScreen({ columns, rows, note }: QueryResult): string {
  const padded = columns.map((name) => {
    const values = rows.map((row) => row[name] ?? null)
    const isNumeric = values.some((value) => value !== null) && values.every((value) => typeof value !== "string")
    return isNumeric ? values.reduce<number>((widest, value) => Math.max(widest, String(value).length), name.length) : 0
  })
  const aligned = (cell: string, column: number): string => {
    const text = cell.trimEnd()
    const width = padded[column] ?? 0
    const placed = width > 0 ? text.padStart(width) : cell
    return text === "NULL" ? paint("dim", placed) : placed
  }
  const cells = rows.map((row) => columns.map((name) => String(row[name] ?? "NULL")))
  return paragraphs(table(columns, cells, aligned), paint("dim", plural(rows.length, "row")), note)
}

export const schemaScreen = ({ objects, joins, conventions }: QuerySchemaOutput): string =>
  paragraphs(
    ...objects.map(({ name, type, columns, meaning }) =>
      lines(
        `${paint("bold", name)} (${type})  ${meaning}`,
        indented(columns.join(", ").replace(/(.{1,100})(?: |$)/g, "$1\n"), 2)
      )
    ),
    lines(...joins, ...conventions)
  )

/** A spreadsheet computes a cell that starts with one of these, even after spaces, and even in quotes. */
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/

/** Integers past 2^53 arrive as text. */
const NEGATIVE_INTEGER = /^-\d+$/

function csvField(value: Value): string {
  if (typeof value !== "string") return String(value ?? "")
  const text = FORMULA.test(value) && !NEGATIVE_INTEGER.test(value) ? `'${value}` : value
  // Where the list separator is a semicolon or a tab, an unquoted one would start a new cell.
  return text === "" || /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text
}

export const queryCsv = ({ columns, rows }: QueryResult): string =>
  [columns, ...rows.map((row) => columns.map((name) => row[name]))]
    .map((fields) => fields.map(csvField).join(","))
    .join("\n")
