import type { Table } from "../relation.js"
import * as evalTables from "./eval-tables.js"
import * as runTables from "./run-tables.js"

export const baseTables: ReadonlyArray<Table> = Object.values({ ...runTables, ...evalTables })
