import type { ColumnSettings } from "../../../generated/config.js"
import { isObject, type JsonObject } from "../../helpers/loose-json.js"
import { keptText } from "../content.js"
import { explained, fieldsOf, isGiven } from "./headers.js"

/** Undefined is a blank. */
export type Value = string | number | boolean | undefined

export interface Column {
  readonly header: string
  readonly at: number
  /** Others keep only short values, so that the contexts and transcripts of a large file are not held. */
  readonly keepsText: boolean
}

export interface Row {
  /** As a spreadsheet or an editor counts it. */
  readonly number: number
  readonly values: Array<Value>
}

const LONGEST_SHORT_VALUE = 200

const NESTED_LEVELS = 2

function kept(value: unknown, { keepsText }: Column): Value {
  if (value == null || typeof value === "number" || typeof value === "boolean") return value ?? undefined
  if (keepsText) return keptText(value).trim() || undefined
  if (typeof value === "string") return value.length > LONGEST_SHORT_VALUE ? "…" : value.trim() || undefined
  return Array.isArray(value) && value.every((item) => typeof item === "string" && item.length < 60)
    ? value.join(", ") || undefined
    : "…"
}

/** The rows of a file, whatever its syntax, reduced as they are read. */
export class Table {
  readonly columns: Array<Column> = []
  readonly rows: Array<Row> = []
  readonly warnings: Array<string> = []
  readonly settings: ColumnSettings
  /** Absent for JSON. */
  delimiter: string | undefined
  private readonly byHeader = new Map<string, Column>()

  constructor(settings: ColumnSettings = {}) {
    this.settings = settings
  }

  addColumn(header: string): Column {
    const keepsText = fieldsOf(header).length > 0 || explained(header) !== undefined || isGiven(this.settings, header)
    const column = { header, at: this.columns.length, keepsText }
    this.columns.push(column)
    this.byHeader.set(header, column)
    return column
  }

  reduce(values: ReadonlyArray<unknown>): Array<Value> {
    return this.columns.map((column) => kept(values[column.at], column))
  }

  /** A nested value gets a dotted header. */
  addObject(object: JsonObject): void {
    const values: Array<Value> = []
    const add = (part: JsonObject, prefix: string, levels: number): void => {
      for (const [key, value] of Object.entries(part)) {
        const header = prefix + key
        const column = this.byHeader.get(header) ?? this.addColumn(header)
        if (isObject(value) && levels > 0 && !column.keepsText) add(value, `${header}.`, levels - 1)
        else values[column.at] = kept(value, column)
      }
    }
    add(object, "", NESTED_LEVELS)
    this.rows.push({ number: this.rows.length + 1, values })
  }
}
