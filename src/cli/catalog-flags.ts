import { resolve } from "node:path"
import type { CatalogOptions } from "../catalog/Catalog.js"
import { userFolders } from "../records/cache-folder.js"
import { textFlag, variable } from "./options.js"

export const catalogFlags = {
  data: textFlag("data", "DIR", "The server's folder. Default: EVALWITNESS_DATA, else your data folder."),
  databaseUrl: textFlag(
    "database-url",
    "URL",
    "PostgreSQL, in place of the embedded file. Default: EVALWITNESS_DATABASE_URL."
  )
}

export const catalogOptions = (
  flags: Partial<Record<keyof typeof catalogFlags, string | undefined>>
): CatalogOptions => ({
  data: resolve(flags.data ?? variable("DATA") ?? userFolders().data),
  databaseUrl: flags.databaseUrl ?? variable("DATABASE_URL")
})
