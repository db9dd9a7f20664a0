import type { ConnectorReport } from "../../generated/remote-tools.js"
import { indexBy, present, sum } from "../helpers/collections.js"
import { byText } from "../helpers/text.js"

/** Whether runs are reaching the remote server, going by the uploads that it has noted. */

/** How uploads have gone, for each credential that has sent any. */
export interface Connector {
  readonly key: string
  readonly projectKey: string | null
  readonly imported: number
  readonly rejected: number
  readonly checkedAt: string
  readonly lastRunAt: string | null
  readonly lastError: string | null
  readonly lastErrorAt: string | null
}

export interface UploadKey {
  readonly prefix: string
  readonly createdAt: string
  /** Neither revoked nor expired. */
  readonly isUsable: boolean
}

const RECENT_MS = 24 * 3_600_000

const ADVICE = {
  ok: "Nothing to do.",
  degraded: "An upload was rejected in the last day. See lastError, and push that file again once it is fixed.",
  failing: "This key is revoked or expired. If it is still in use, replace it with `evalwitness admin key create`.",
  idle: "Nothing has arrived yet. Run `evalwitness push` with this key."
}

function keyReport(key: UploadKey, uploads: Connector | undefined, now: string): ConnectorReport {
  const rejectedLately = Date.parse(uploads?.lastErrorAt ?? "") > Date.parse(now) - RECENT_MS
  const status = !key.isUsable ? "failing" : rejectedLately ? "degraded" : uploads?.imported ? "ok" : "idle"
  return {
    key: key.prefix,
    kind: "upload_key",
    projectKey: uploads?.projectKey ?? null,
    status,
    checkedAt: uploads?.checkedAt ?? key.createdAt,
    lastRunAt: uploads?.lastRunAt ?? null,
    importedCount: uploads?.imported ?? 0,
    rejectedCount: uploads?.rejected ?? 0,
    lastError: uploads?.lastError ?? null,
    advice: ADVICE[status]
  }
}

/** The store has just answered, or there would be no report. */
function storeReport(all: ReadonlyArray<Connector>, now: string): ConnectorReport {
  const importedCount = sum(all.map(({ imported }) => imported))
  return {
    key: "store",
    kind: "store",
    projectKey: null,
    status: importedCount > 0 ? "ok" : "idle",
    checkedAt: now,
    lastRunAt:
      present(all.map(({ lastRunAt }) => lastRunAt))
        .sort()
        .at(-1) ?? null,
    importedCount,
    rejectedCount: sum(all.map(({ rejected }) => rejected)),
    lastError: null,
    advice: importedCount > 0 ? ADVICE.ok : "No run has arrived yet. project.plan says how to send one."
  }
}

/** One for the server's store and one for each key, the most recently heard from first. */
export function connectorReports(
  keys: ReadonlyArray<UploadKey>,
  uploads: ReadonlyArray<Connector>,
  now: string
): Array<ConnectorReport> {
  const byKey = indexBy(uploads, ({ key }) => key)
  const reports = [storeReport(uploads, now), ...keys.map((key) => keyReport(key, byKey.get(key.prefix), now))]
  return reports.sort((a, b) => byText(b.checkedAt, a.checkedAt))
}
