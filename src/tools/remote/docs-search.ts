import * as Effect from "effect/Effect"
import { contracts } from "../../../generated/remote-tools.js"
import { defineTool } from "../../registry/define-tool.js"
import { allPages } from "../docs/pages.js"
import { searchPages } from "../docs/search.js"

export const docsSearch = defineTool(contracts["docs.search"], (input) =>
  Effect.map(searchPages(allPages(), input), (found) => ({
    whole: {
      ...found,
      explanation:
        found.total > 0
          ? "These pages have every word of the query. They describe evalwitness, not your runs. Each is whole at /docs/<slug>, and from docs.get on /api/mcp/docs."
          : "No page has every word of the query. Try fewer or shorter words.",
      deepLink: `/docs/${found.results[0]?.slug ?? "readme"}`
    }
  }))
)
