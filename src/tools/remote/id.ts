import * as Effect from "effect/Effect"
import { InvalidInput } from "../../domain/errors.js"

/** The schema's maximum holds only for a number. A larger id given as text would be rounded to another. */
export const idIn = (argument: string, id: number | string): Effect.Effect<number, InvalidInput> =>
  Number.isSafeInteger(Number(id))
    ? Effect.succeed(Number(id))
    : new InvalidInput({ message: `\`${argument}\` is over ${Number.MAX_SAFE_INTEGER}. Pass an id as it was listed.` })
