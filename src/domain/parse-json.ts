import * as Either from "effect/Either"
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser"

/** For JSON that a person or an agent wrote. V8's own error often has no position, so a second parser finds it. */
export function parseJson(text: string): Either.Either<unknown, string> {
  try {
    return Either.right(JSON.parse(text))
  } catch {
    const errors: Array<ParseError> = []
    Either.try(() => parse(text, errors, { disallowComments: true }))
    const [first] = errors
    if (!first) return Either.left("not valid JSON.")
    const lines = text.slice(0, first.offset).split("\n")
    const problem = printParseErrorCode(first.error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase()
    return Either.left(`not valid JSON at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}: ${problem}.`)
  }
}
