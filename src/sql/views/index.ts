import type { Table } from "../relation.js"

export const views: ReadonlyArray<Pick<Table, "name" | "meaning" | "columns">> = []
