import { count } from "../../helpers/collections.js"
import { asObject, type JsonObject } from "../../helpers/loose-json.js"
import { type ReadScores, readNamedScores } from "../named-scores.js"

/** promptfoo's named metrics. */

export interface RowScores extends ReadScores {
  /** The metrics of assertions that count towards the verdict. promptfoo passes those when they are high. */
  readonly asserted: ReadonlyArray<string>
}

const metricOf = ({ assertion }: JsonObject): unknown => asObject(assertion).metric

/** `broken` are the assertions whose grader failed, which promptfoo scores 0. */
export function readRowScores(
  row: JsonObject,
  components: ReadonlyArray<JsonObject>,
  broken: ReadonlyArray<JsonObject>
): RowScores {
  const grading = asObject(row.gradingResult)
  const stated = Object.entries(asObject(row.namedScores ?? grading.namedScores))
  // Before promptfoo wrote weights, assertions that shared a metric were added up, and its summary divided them.
  const shares = (name: string): number =>
    grading.namedScoreWeights ? 1 : count(components, (component) => metricOf(component) === name) || 1
  const measured = stated
    .filter(([name]) => !broken.some((component) => metricOf(component) === name))
    .map(([name, value]) => [name, typeof value === "number" ? value / shares(name) : value] as const)
  const isAsserted = (name: string): boolean =>
    components.some((component) => metricOf(component) === name && asObject(component.assertion).weight !== 0)
  return { ...readNamedScores(measured), asserted: stated.map(([name]) => name).filter(isAsserted) }
}
