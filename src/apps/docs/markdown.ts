import { type Child, h } from "../dom.js"

/** The Markdown that our pages use, as elements. Anything else, HTML included, stays text. */

export type Linker = (target: string, label: Child) => Child

const INLINE =
  /(?<ticks>`+)(?<code>.+?)\k<ticks>(?!`)|(?<image>!)?\[(?<label>[^\]]*)\]\((?<target>[^\s)]+)\)|\*\*(?<strong>.+?)\*\*|\*(?<emphasis>[^\s*][^*]*)\*|\\(?<escaped>[^\w\s])/gs

const ITEM = /^(?:[-*]|\d+\.) +/

/** In order of precedence. Each matches one whole block at the start of the text. */
const BLOCKS = {
  skipped: /^(?:\s*\n|<!--.*?-->)/s,
  fence: /^(`{3,}).*\n([\s\S]*?)(?:\n\1 *(?=\n)|$)/,
  heading: /^(#{1,6}) +(.*)/,
  table: /^\|.*\n\|[-:| ]+\n(?:\|.*\n)*/,
  quote: /^(?:>.*\n)+/,
  list: /^(?:(?:[-*]|\d+\.) .*\n(?:\n* +\S.*\n)*\n?)+/,
  paragraph: /^.+(?:\n(?![-*] |1\. |#+ |```|\||>).+)*/
}

export function inline(text: string, link: Linker): Array<Child> {
  const parts: Array<Child> = []
  let end = 0
  for (const { 0: whole, index, groups = {} } of text.matchAll(INLINE)) {
    const { code, image, label = "", target, strong, emphasis, escaped } = groups
    parts.push(text.slice(end, index), escaped)
    if (code) parts.push(h("code", {}, code))
    if (strong) parts.push(h("strong", {}, inline(strong, link)))
    if (emphasis) parts.push(h("em", {}, inline(emphasis, link)))
    // The page may fetch nothing, so an image is its description.
    if (target) parts.push(image ? h("em", "quiet", label) : link(target, inline(label, link)))
    end = index + whole.length
  }
  return [...parts, text.slice(end)]
}

/** GitHub's anchor for a heading. */
const anchorOf = (heading: string): string =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, "")
    .replaceAll(" ", "-")

function table(source: string, link: Linker): Child {
  const [head = "", , ...body] = source.trimEnd().split("\n")
  const row = (line: string, tag: "th" | "td"): Child => {
    const cells = line.replace(/^\||\| *$/g, "").split(/(?<!\\)\|/)
    return h(
      "tr",
      {},
      cells.map((cell) => h(tag, {}, inline(cell.trim().replaceAll("\\|", "|"), link)))
    )
  }
  return h(
    "div",
    "wide",
    h(
      "table",
      {},
      h("thead", {}, row(head, "th")),
      h(
        "tbody",
        {},
        body.map((line) => row(line, "td"))
      )
    )
  )
}

function list(source: string, link: Linker): Child {
  const items = source.split(/\n(?=\S)/).map((item) => {
    const indent = new RegExp(`^ {1,${ITEM.exec(item)?.[0].length ?? 2}}`, "gm")
    return h("li", {}, markdown(item.replace(ITEM, "").replace(indent, ""), link))
  })
  return /^\d/.test(source) ? h("ol", { start: String(Number.parseInt(source, 10)) }, items) : h("ul", {}, items)
}

function block(kind: string, [source, marks = "", text = ""]: RegExpExecArray, link: Linker): Child {
  if (kind === "fence") return h("pre", "wide", text)
  if (kind === "heading")
    return h(`h${marks.length}` as "h1", { id: anchorOf(text), tabindex: "-1" }, inline(text, link))
  if (kind === "table") return table(source, link)
  if (kind === "quote") return h("blockquote", {}, markdown(source.replace(/^> ?/gm, ""), link))
  if (kind === "list") return list(source, link)
  return kind === "paragraph" && h("p", {}, inline(source, link))
}

export function markdown(source: string, link: Linker): Array<Child> {
  const blocks: Array<Child> = []
  for (let rest = `${source.split(/\r\n?|[\u2028\u2029]/).join("\n")}\n`; rest !== ""; ) {
    for (const [kind, pattern] of Object.entries(BLOCKS)) {
      const match = pattern.exec(rest)
      if (!match) continue
      blocks.push(block(kind, match, link))
      rest = rest.slice(match[0].length)
      break
    }
  }
  return blocks
}
