import type { Dimension, EvidenceSummary, Measurement } from "../../../generated/decision.js"
import { count, sumOfKnown } from "../collections.js"
import { ascending, mean, median, quantile, round } from "../statistics/summaries.js"
import { plural } from "../text.js"
import type { Assessment } from "./classify.js"
import { type CellEvidence, cellsOf, errorRate, type RunEvidence } from "./evidence.js"
import { exceeds, hasFailed, qualityFell, type Rates } from "./quality.js"
import { change, formatted, type Unit } from "./wording.js"

/** What the record measures, unrounded. A draft reports these, and verification holds an agent's claims to them. */

export type DimensionName = keyof EvidenceSummary

export interface Figure extends Rates {
  readonly dimension: DimensionName
  readonly name: string
  readonly unit: Unit
  readonly passed?: boolean | undefined
  readonly threshold?: number | undefined
  /** Known, so that a claim about it can be checked, but left out of a draft. */
  readonly extra?: boolean
}

type Measure = (cells: ReadonlyArray<CellEvidence>) => number | null

const over =
  (field: "latencies" | "costs" | "tokens", summarise: (values: ReadonlyArray<number>) => number | null): Measure =>
  (cells) =>
    summarise(cells.flatMap((cell) => cell[field]))

const p95 = (values: ReadonlyArray<number>): number | null =>
  values.length > 0 ? quantile(ascending(values), 0.95) : null

const flakyCells: Measure = (cells) =>
  cells.some(({ counted }) => counted) ? count(cells, ({ pass, counted }) => pass > 0 && pass < counted) : null

/** Every figure that we know, with null for a side that didn't record it or is not valid evidence. */
export function figuresOf({ base, head, policy, quality, invalid, latency, cost }: Assessment): Array<Figure> {
  const sides = (read: (run: RunEvidence) => number | null): Rates => ({
    baseline: base && read(base),
    candidate: read(head)
  })
  const figure = (
    dimension: DimensionName,
    name: string,
    unit: Unit,
    measure: Measure,
    more?: Partial<Figure>
  ): Figure => ({
    dimension,
    name,
    unit,
    ...sides((run) => measure(cellsOf(run))),
    ...more
  })
  const errors = sides(({ summary }) => errorRate(summary))
  const [quick, cheap] = [latency, cost].map((movement) => ({ passed: movement?.direction !== "worse" }))

  const figures: Array<Figure> = [
    {
      dimension: "quality",
      name: "pass_rate",
      unit: "rate",
      baseline: quality.baseline,
      candidate: quality.candidate,
      passed: !qualityFell(quality)
    },
    ...quality.slices.map(
      (result): Figure => ({
        dimension: "protectedSlices",
        name: result.slice.name,
        unit: "rate",
        baseline: result.baseline,
        candidate: result.candidate,
        passed: !hasFailed(result),
        threshold: result.slice.minPassRate
      })
    ),
    {
      dimension: "reliability",
      name: "error_rate",
      unit: "rate",
      ...errors,
      passed: !exceeds(errors.candidate ?? 0, policy.maxErrorRate)
    },
    figure("reliability", "flaky_cells", "count", flakyCells),
    figure("latency", "median_latency_ms", "ms", over("latencies", median), quick),
    figure("latency", "p95_latency_ms", "ms", over("latencies", p95)),
    figure("latency", "mean_latency_ms", "ms", over("latencies", mean), { extra: true }),
    figure("cost", "mean_cost_usd", "usd", over("costs", mean), cheap),
    figure("cost", "total_cost_usd", "usd", over("costs", sumOfKnown), { ...cheap, extra: true }),
    figure("cost", "total_tokens", "count", over("tokens", sumOfKnown), cost?.what === "mean token use" ? cheap : {})
  ]
  return figures.map((each) =>
    invalid.length > 0 && each.dimension !== "reliability" ? { ...each, baseline: null, candidate: null } : each
  )
}

export const isMeasured = ({ candidate }: Rates): boolean => candidate !== null

export const deltaOf = ({ baseline, candidate }: Rates): number | null =>
  baseline === null || candidate === null ? null : candidate - baseline

export const DECIMALS: Readonly<Record<Unit, number>> = { rate: 4, count: 0, ms: 1, usd: 8 }

export function measurementOf(figure: Figure, source?: string): Measurement {
  const { dimension, name, unit, baseline, candidate, passed, threshold } = figure
  const shown = (value: number | null): number | undefined => round(value, DECIMALS[unit]) ?? undefined
  return {
    name,
    baseline: shown(baseline),
    candidate: shown(candidate),
    delta: shown(deltaOf(figure)),
    ...(dimension === "protectedSlices" && { threshold, passed }),
    unit: { rate: undefined, count: undefined, ms: "ms", usd: "USD" }[unit],
    source
  }
}

const UNRECORDED: Readonly<Record<DimensionName, string>> = {
  quality: "The candidate has no attempt that passed or failed.",
  protectedSlices: "No protected slice has a counted attempt. Tag evals as safety, or set policy.protectedSlices.",
  reliability: "The candidate has no attempt that ran.",
  latency: "The candidate records no latency, other than for cache hits.",
  cost: "The candidate records neither dollars nor tokens."
}

const inWords = (figure: Figure): string =>
  `${figure.name}: ${figure.baseline === null ? formatted(figure.candidate ?? 0, figure.unit) : change(figure, figure.unit)}`

const SUMMARISED = 4

export function evidenceSummaryOf(assessment: Assessment | null): EvidenceSummary {
  const figures = assessment ? figuresOf(assessment).filter((figure) => isMeasured(figure) && !figure.extra) : []
  const { base, head, invalid = [] } = assessment ?? {}
  const source = `${base ? `baseline ${base.runId}, ` : ""}candidate ${head?.runId}`

  const dimension = (name: DimensionName): Dimension => {
    const own = figures.filter((figure) => figure.dimension === name)
    if (!head) return { status: "not_measured", reason: "No run was judged." }
    if (own.length === 0) return { status: "not_measured", reason: `${invalid[0] ?? UNRECORDED[name]} Run: ${source}.` }
    const more = own.length > SUMMARISED ? `; and ${plural(own.length - SUMMARISED, "other")}` : ""
    return {
      status: "measured",
      summary: `${own.slice(0, SUMMARISED).map(inWords).join("; ")}${more}.`,
      measurements: own.map((figure) => measurementOf(figure, source))
    }
  }
  return {
    quality: dimension("quality"),
    protectedSlices: dimension("protectedSlices"),
    reliability: dimension("reliability"),
    latency: dimension("latency"),
    cost: dimension("cost")
  }
}
