import type { Connector } from "../domain/connector-health.js"
import { oneLine, printable } from "../helpers/text.js"
import { type InCatalog, now, withCatalog } from "./Catalog.js"

export const listConnectors = (organizationId: number): InCatalog<ReadonlyArray<Connector>> =>
  withCatalog((sql) => sql<Connector>`SELECT * FROM connectors WHERE organization_id = ${organizationId}`)

export const noteUpload = (
  organizationId: number,
  key: string,
  projectKey: string,
  error?: string
): InCatalog<unknown> =>
  withCatalog(
    (sql) => sql`
      INSERT INTO connectors VALUES (${organizationId}, ${key}, ${printable(oneLine(projectKey, 100))}, ${error ? 0 : 1}, ${error ? 1 : 0},
        ${now()}, ${error ? null : now()}, ${error ? printable(oneLine(error, 300)) : null}, ${error ? now() : null})
      ON CONFLICT (organization_id, key) DO UPDATE SET project_key = excluded.project_key, checked_at = excluded.checked_at,
        imported = connectors.imported + excluded.imported, rejected = connectors.rejected + excluded.rejected,
        last_run_at = coalesce(excluded.last_run_at, connectors.last_run_at),
        last_error = coalesce(excluded.last_error, connectors.last_error),
        last_error_at = coalesce(excluded.last_error_at, connectors.last_error_at)`
  )
