import type { WebEvals, WebScale } from "../../../../generated/web.js"
import { count, distinct, sortBy } from "../../../helpers/collections.js"
import { byText } from "../../../helpers/text.js"
import { scoreChange } from "./filter.js"

/** What a run's rows have in them, so that the table offers no empty column or filter. */

export interface ScoreColumn extends WebScale {
  /** In a result's scores. */
  readonly position: number
}

export interface Columns {
  readonly hasBaseline: boolean
  readonly hasLatency: boolean
  readonly hasCost: boolean
  /** The length of what every input starts with, such as a system prompt, which is no use in a preview. */
  readonly sharedStart: number
  readonly models: ReadonlyArray<string>
  readonly tags: ReadonlyArray<string>
  /** Those that moved on most evals first. */
  readonly scores: ReadonlyArray<ScoreColumn>
}

const SHORTEST_SHARED_START = 24

function sharedStartOf(inputs: ReadonlyArray<string>): number {
  const [first = "", ...others] = distinct(inputs)
  let shared = others.length > 0 ? first : ""
  for (const input of others) while (!input.startsWith(shared)) shared = shared.replace(/\S*\s*$/, "")
  return shared.length < SHORTEST_SHARED_START ? 0 : shared.length
}

export const columnsOf = ({ rows, scores, baseRunId }: WebEvals): Columns => ({
  hasBaseline: baseRunId !== null,
  hasLatency: rows.some(({ head }) => head?.latencyMs != null),
  hasCost: rows.some(({ head }) => head?.costUsd != null),
  sharedStart: sharedStartOf(rows.flatMap(({ input }) => input ?? [])),
  models: distinct(rows.map(({ model }) => model)).sort(byText),
  tags: distinct(rows.flatMap(({ slices, tags }) => [...slices, ...tags])).sort(byText),
  scores: sortBy(
    scores.map((scale, position) => ({
      ...scale,
      position,
      moved: count(rows, (row) => Boolean(scoreChange(row, position)))
    })),
    ({ moved }) => -moved
  )
})

const MOST_SCORES = 3

/** The score that the rows are sorted by is always among them. */
export function scoresShown({ scores }: Columns, sort = ""): ReadonlyArray<ScoreColumn> {
  const first = scores.slice(0, MOST_SCORES)
  const sorted = scores.find(({ name }) => name === sort.replace(/^-?(?:score|moved):/, ""))
  return !sorted || first.includes(sorted) ? first : [sorted, ...first.slice(0, -1)]
}
