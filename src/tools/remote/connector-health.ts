import * as Effect from "effect/Effect"
import { contracts } from "../../../generated/remote-tools.js"
import { isUsable, listKeys } from "../../auth/accounts/keys.js"
import { member } from "../../auth/Caller.js"
import { now } from "../../catalog/Catalog.js"
import { listConnectors } from "../../catalog/connectors.js"
import { connectorReports } from "../../domain/connector-health.js"
import { defineTool } from "../../registry/define-tool.js"

const MOST_REPORTS = 50

export const connectorHealth = defineTool(
  contracts["connector.health"],
  Effect.fnUntraced(function* ({ connectorKey }) {
    const { organizationId } = yield* member
    const keys = (yield* listKeys(organizationId))
      .filter(({ scopes }) => scopes.includes("runs:write"))
      .map((key) => ({ ...key, isUsable: isUsable(key) }))
    const uploads = yield* listConnectors(organizationId)
    const all = connectorReports(keys, uploads, now()).filter(({ key }) => key === (connectorKey ?? key))
    const reports = all.slice(0, MOST_REPORTS)
    const explanation =
      all.length > 0
        ? `Shows the latest ${reports.length} of ${all.length} reports. They are stored from past uploads; nothing was probed.`
        : "No connector has this key. Call again without one to see them all."
    return {
      whole: {
        connectorKey: connectorKey ?? null,
        configured: all.length > 0,
        reports,
        total: all.length,
        explanation,
        deepLink: "/docs/tools"
      }
    }
  })
)
