import * as Either from "effect/Either"
import * as ParseResult from "effect/ParseResult"
import type * as Schema from "effect/Schema"
import type { Issue } from "../../generated/validation.js"

const pointer = (path: ReadonlyArray<PropertyKey>): string =>
  path.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("")

function wording({ _tag, message }: ParseResult.ArrayFormatterIssue): string {
  if (_tag === "Missing") return "is required"
  if (_tag === "Unexpected") {
    const known = message.match(/"[^"]*"/g)?.map((key) => key.slice(1, -1)) ?? []
    return `is not a known key; the keys are ${known.join(", ")}`
  }
  if (!message.startsWith("Expected ")) return message
  return /^Expected (ReadonlyArray|readonly \[)/.test(message) ? "must be an array" : "must be an object"
}

/** Checks a value against a generated schema, and reports each mistake once, where it is. */
export function check<Value>(
  schema: Schema.Schema<Value>,
  value: unknown,
  errors: "first" | "all" = "all"
): Either.Either<Value, ReadonlyArray<Issue>> {
  const result = ParseResult.validateEither(schema)(value, { errors })
  // The generated schemas transform nothing, so the input serves, with its keys in their order.
  if (Either.isRight(result)) return Either.right(value as Value)

  // Every member of a union complains: keep the first complaint at the deepest place.
  const found = ParseResult.ArrayFormatter.formatIssueSync(result.left)
  const parents = new Set(found.flatMap(({ path }) => path.map((_, length) => pointer(path.slice(0, length)))))
  const issues = new Map<string, Issue>()
  for (const issue of found) {
    const path = pointer(issue.path)
    if (!issues.has(path) && (issue._tag === "Refinement" || !parents.has(path)))
      issues.set(path, { path, message: wording(issue) })
  }
  return Either.left([...issues.values()])
}

/** A sentence for the first few issues, with paths written as people write keys: `policy.alpha`. */
export function describeIssues(issues: ReadonlyArray<Issue>, whole: string): string {
  const name = (path: string): string => (path ? `\`${path.slice(1, 200).replaceAll("/", ".")}\`` : whole)
  const described = issues.slice(0, 5).map(({ path, message }) => `${name(path)} ${message}`)
  return `${described.join("; ")}${issues.length > 5 ? `; and ${issues.length - 5} more` : ""}.`
}
