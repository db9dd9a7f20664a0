import type { DocsGetOutput, DocsListOutput, DocsSearchOutput } from "../../../generated/docs-tools.js"
import { connect, failedResult, messageOf, outputOf, request, type ToolResult } from "../host.js"
import { type Child, fill, h, main, problem, waiting } from "./dom.js"
import { type Destination, destinationOf } from "./links.js"
import { inline, markdown } from "./markdown.js"

const TYPING_PAUSE_MS = 200

const query = h("input", {
  type: "search",
  placeholder: "Search the docs",
  "aria-label": "Search the docs",
  maxlength: "200"
})
const results = h("div", "results", waiting("Waiting for the documentation…"))
const article = h("article", {})
const back = h("button", "back", "← Pages")

const showPane = (pane: "list" | "page"): void => main.setAttribute("data-pane", pane)

const newestCall = new Map<HTMLElement, object>()

/** Shows a tool's result in a pane, unless a later call was made for that pane. */
async function load(pane: HTMLElement, name: string, input: object): Promise<void> {
  newestCall.set(pane, input)
  const result = await request<ToolResult>("tools/call", { name, arguments: input }).catch((cause) =>
    failedResult(messageOf(cause))
  )
  if (newestCall.get(pane) === input) show(result, pane)
}

async function go(destination: Destination): Promise<void> {
  if ("url" in destination) return request("ui/open-link", destination)
  await load(article, "docs.get", { slug: destination.slug })
  showPane("page")
  const heading = document.getElementById(destination.anchor) ?? article.querySelector("h1")
  heading?.focus({ preventScroll: true })
  article.scrollTop = destination.anchor && heading ? heading.offsetTop : 0
}

/** A frame can't navigate, so the App or its host follows each link. */
function linkTo(destination: Destination | undefined, ...label: ReadonlyArray<Child>): Child {
  if (!destination) return label
  const anchor = h("a", { href: "#", ...("url" in destination && { title: destination.url }) }, label)
  anchor.addEventListener("click", (event) => {
    event.preventDefault()
    go(destination).catch((cause) => anchor.after(` (${anchor.title}: ${messageOf(cause)})`))
  })
  return anchor
}

/** An excerpt is Markdown on one line, where the marks of headings, fences and tables are only noise. */
const runTogether = (excerpt: string): string => excerpt.replace(/^#+ |```\w*|^\| | \|$/g, "").replaceAll(" | ", " · ")

function showEntries(output: DocsListOutput | DocsSearchOutput): void {
  const entries = "pages" in output ? output.pages : output.results
  const count = entries.length < output.total ? `${entries.length} of ${output.total}` : String(output.total)
  if ("query" in output && document.activeElement !== query) query.value = output.query
  const items = entries.map((entry) => {
    const text = "excerpt" in entry ? runTogether(entry.excerpt) : entry.summary
    const about = h(
      "span",
      "about",
      inline(text, (_target, label) => label)
    )
    return h("li", {}, linkTo({ slug: entry.slug, anchor: "" }, h("b", {}, entry.title), about))
  })
  const status =
    output.total === 0 ? "No page has all of those words." : `${count} page${output.total === 1 ? "" : "s"}`
  fill(results, h("p", { class: "count", role: "status" }, status), h("ul", {}, items))
}

function show(result: ToolResult, paneForErrors: HTMLElement): void {
  try {
    const output = outputOf<DocsGetOutput | DocsListOutput | DocsSearchOutput>(result)
    if ("markdown" in output) {
      fill(
        article,
        markdown(output.markdown, (target, label) => linkTo(destinationOf(target, output.slug), label))
      )
      showPane("page")
    } else showEntries(output)
  } catch (cause) {
    fill(paneForErrors, problem(messageOf(cause)))
  }
}

const search = (): Promise<void> =>
  query.value.trim() ? load(results, "docs.search", { query: query.value }) : load(results, "docs.list", {})

let typing: number | undefined
query.addEventListener("input", () => {
  clearTimeout(typing)
  typing = setTimeout(search, TYPING_PAUSE_MS)
})
back.addEventListener("click", () => {
  showPane("list")
  query.focus()
})

showPane("list")
fill(main, h("nav", { "aria-label": "Pages" }, query, results), h("div", "reader", back, article))
connect("evalwitness-docs", (result) => {
  show(result, results)
  if (article.hasChildNodes()) void search()
}).catch((cause) => fill(results, problem(messageOf(cause))))
