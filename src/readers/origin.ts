import type { Origin } from "../../generated/run.js"

/** What an origin says of a file that shows that it is incomplete. `import` prints the warning. */
export const partialOrigin = (
  reason: string | undefined,
  plannedEvals?: number
): Pick<Origin, "partial" | "plannedEvals" | "warnings"> =>
  reason === undefined ? {} : { partial: reason, ...(plannedEvals && { plannedEvals }), warnings: [reason] }

/** Adds warnings after those that it has. */
export const withWarnings = (origin: Origin, more: ReadonlyArray<string>): Origin =>
  more.length > 0 ? { ...origin, warnings: [...(origin.warnings ?? []), ...more] } : origin
