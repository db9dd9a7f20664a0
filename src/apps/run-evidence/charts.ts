import type { RateEvidence, SliceEvidence, TrendPoint } from "../../../generated/evidence.js"
import { type Child, h, placed, svg } from "../dom.js"
import { badge, notMeasured, percent, plural, section, shownOf } from "./parts.js"
import type { View } from "./view.js"

const rateOf = ({ pass, counted }: RateEvidence): number => pass / counted

/** A dot on its interval. The style sheet lays it across a slice's track, or up a run's column. */
function mark(className: string, label: string, rate: RateEvidence | null): HTMLElement {
  const figures = rate && `${percent(rateOf(rate))}, 95% interval ${percent(rate.lo)} to ${percent(rate.hi)}`
  const title = `${label}: ${figures ?? "not measured"}`
  const element = h("div", { class: rate ? className : `${className} gap`, role: "img", title })
  if (!rate) return element
  element.append(h("i", "range"), h("i", "dot"))
  return placed(element, { rate: rateOf(rate), lo: rate.lo, hi: rate.hi })
}

const labels = (className: string, texts: ReadonlyArray<string>): Child =>
  h(
    "div",
    className,
    texts.map((text) => h("small", {}, text))
  )

const key = (role: string): Child => [h("i", `dot ${role}`), ` ${role}\u2003`]

function sliceRow(slice: SliceEvidence, roles: ReadonlyArray<"baseline" | "candidate">): Child {
  return h(
    "div",
    slice.failed ? "slice bad" : "slice",
    h(
      "div",
      "name",
      h("span", {}, slice.name),
      " ",
      slice.protected && badge(slice.failed ? "protected, fails" : "protected")
    ),
    roles.map((role) => {
      const rate = slice[role]
      return [
        rate ? mark(`lane track ${role}`, role, rate) : h("div", "lane", notMeasured()),
        h("small", role, rate && `${rate.pass}/${rate.counted}`)
      ]
    })
  )
}

export function sliceChart({ slices, sliceCount, baseline }: View): Child {
  const roles = baseline ? (["baseline", "candidate"] as const) : (["candidate"] as const)
  return (
    slices.length > 0 &&
    section(
      "Slices",
      [roles.map(key), "95% intervals"],
      slices.map((slice) => sliceRow(slice, roles)),
      h("div", "slice", labels("axis", ["0%", "50%", "100%"])),
      shownOf(slices.length, sliceCount, "slice")
    )
  )
}

const when = new Intl.DateTimeFormat("en-GB", {
  day: "numeric",
  month: "short",
  hour: "2-digit",
  minute: "2-digit",
  timeZone: "UTC"
})

function dated({ startedAt }: TrendPoint): string {
  const time = Date.parse(startedAt)
  return Number.isNaN(time) ? startedAt : `${when.format(time)} UTC`
}

export function trendChart({ trend }: View): Child {
  const [first, last] = [trend[0], trend.at(-1)]
  if (!first || !last || first === last) return null
  const across = (index: number): number => 0.05 + (0.9 * index) / (trend.length - 1)
  // The line breaks at a run that measured nothing, rather than pass through zero.
  const line = trend.map(({ rate }, at) =>
    rate ? `${trend[at - 1]?.rate ? "L" : "M"}${across(at)} ${1 - rateOf(rate)}` : ""
  )
  const columns = trend.map((run, at) => {
    const label = run.commit ? `${dated(run)}, commit ${run.commit}` : dated(run)
    const role = run === last ? "candidate" : run.isBaseline ? "baseline" : ""
    return placed(mark(`run ${role}`, label, run.rate), { at: across(at) })
  })
  const canvas = { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" }
  return section(
    "Pass rate",
    `last ${plural(trend.length, "run")}, with 95% intervals`,
    h(
      "div",
      "trend",
      labels("scale", ["100%", "50%", "0%"]),
      h("div", "plot", svg("svg", canvas, svg("path", { d: line.join("") })), columns),
      labels("axis", [dated(first), dated(last)])
    )
  )
}
