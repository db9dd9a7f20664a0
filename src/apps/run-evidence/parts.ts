import { type Child, h } from "../dom.js"

export const percent = (share: number): string => `${Number((share * 100).toFixed(1))}%`

export const plural = (count: number, noun: string): string =>
  `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`

export const inWords = (name: string): string => name.replaceAll("_", " ")

export const badge = (text: string, tone = ""): HTMLElement => h("span", `badge ${tone}`, text)

export const notMeasured = (): HTMLElement => h("span", "unmeasured", "not measured")

export const section = (title: string, aside: Child, ...content: ReadonlyArray<Child>): HTMLElement =>
  h("section", { "aria-label": title }, h("div", "heading", h("h2", {}, title), h("small", {}, aside)), content)

export const shownOf = (shown: number, total: number, noun: string): Child =>
  shown < total && h("small", "more", `Shows ${shown} of ${plural(total, noun)}.`)
