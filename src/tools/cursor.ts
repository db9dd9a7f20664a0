import { createHash } from "node:crypto"
import * as Either from "effect/Either"
import { InvalidInput } from "../domain/errors.js"

const CHECK_BYTES = 9

/**
 * An opaque cursor. `scope` is any JSON value that names the list: the tool, its filters and the organization.
 * The check catches a mix-up and is no signature, so a position must never grant access.
 */
export function cursorFor(scope: unknown, position: string): string {
  const check = createHash("sha256")
    .update(JSON.stringify([scope, position]))
    .digest()
  return Buffer.concat([check.subarray(0, CHECK_BYTES), Buffer.from(position)]).toString("base64url")
}

/** The position that `cursorFor` was given under the same scope. Undefined without a cursor. */
export function positionIn(
  scope: unknown,
  cursor: string | undefined
): Either.Either<string | undefined, InvalidInput> {
  if (cursor === undefined) return Either.right(undefined)
  const position = Buffer.from(cursor, "base64url").subarray(CHECK_BYTES).toString()
  return cursorFor(scope, position) === cursor
    ? Either.right(position)
    : Either.left(
        new InvalidInput({
          message:
            "This cursor is not from this list. Pass the last nextCursor with the same tool and filters, or leave it out to start again."
        })
      )
}
