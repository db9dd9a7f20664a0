import * as Effect from "effect/Effect"
import { cursorFor, positionIn } from "../cursor.js"

const DEFAULT_LIMIT = 20

/** A page that starts after the last row of the one before, so that rows added meanwhile shift nothing. */
export const cursorPage = Effect.fnUntraced(function* <Row, E, R>(
  scope: ReadonlyArray<unknown>,
  { limit = DEFAULT_LIMIT, cursor }: { readonly limit?: number | undefined; readonly cursor?: string | undefined },
  rowsAfter: (position: string | undefined, limit: number) => Effect.Effect<ReadonlyArray<Row>, E, R>,
  positionOf: (row: Row) => string | number
) {
  const found = yield* rowsAfter(yield* positionIn(scope, cursor), limit + 1)
  const last = found.length > limit ? found[limit - 1] : undefined
  return { rows: found.slice(0, limit), nextCursor: last ? cursorFor(scope, String(positionOf(last))) : null }
})

export const numericPosition = (position: string | undefined): number | undefined =>
  position === undefined ? undefined : Number(/^\d{1,15}$/.exec(position) ?? 0)

export const describePage = (shown: number, total: number, noun: string): string =>
  total === 0 ? `There are no ${noun} here.` : `Shows ${shown} of ${total} ${noun}, newest first.`
