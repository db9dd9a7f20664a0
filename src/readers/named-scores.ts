import type { Scale } from "../../generated/run.js"
import type { Scores } from "../domain/scores.js"
import { distinct } from "../helpers/collections.js"
import { asNumber, asObject, asText } from "../helpers/loose-json.js"
import { listed, plural, printable } from "../helpers/text.js"
import { keptText } from "./content.js"

/** How any runner's named scores enter a record. */

export interface ReadScores {
  /** Undefined when there are none. */
  readonly scores: Scores | undefined
  /** The names whose value was no number. A null is a score that is missing, and is not among them. */
  readonly unusable: ReadonlyArray<string>
}

export function readNamedScores(entries: Iterable<readonly [name: string, value: unknown]>): ReadScores {
  const numbers: Array<readonly [string, number]> = []
  const unusable: Array<string> = []
  for (const [name, value] of entries) {
    const number = asNumber(value)
    if (number !== undefined) numbers.push([name, number])
    else if (value != null) unusable.push(name)
  }
  return { scores: numbers.length > 0 ? Object.fromEntries(numbers) : undefined, unusable }
}

export const higherIsBetter = (names: ReadonlyArray<string>): Record<string, Scale> =>
  Object.fromEntries(distinct(names).map((name) => [name, { direction: "higher" }]))

/** `names` has a name once for each value that was left out. */
export function unusableScoreWarnings(names: ReadonlyArray<string>): Array<string> {
  if (names.length === 0) return []
  const shown = printable(
    listed(
      distinct(names).map((name) => `"${name}"`),
      5
    )
  )
  return [
    `Left out ${plural(names.length, "value")} of ${shown}: a score must be a number. The rest of each attempt is kept.`
  ]
}

/** A name that one attempt has again becomes `name #2`, so that neither value is lost. */
export function withOwnNames<Item extends { readonly name: string }>(items: ReadonlyArray<Item>): Array<Item> {
  const seen = new Map<string, number>()
  return items.map((item) => {
    const number = (seen.get(item.name) ?? 0) + 1
    seen.set(item.name, number)
    return number === 1 ? item : { ...item, name: `${item.name} #${number}` }
  })
}

/** A scorer's own words, from the metadata that it returned with its score. */
export function reasonIn(metadata: unknown): string | undefined {
  const { rationale, reason, reasoning, explanation } = asObject(metadata)
  return asText(keptText(rationale ?? reason ?? reasoning ?? explanation ?? metadata))
}
