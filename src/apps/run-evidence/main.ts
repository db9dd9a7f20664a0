import { fill, h, main, problem, waiting } from "../dom.js"
import { connect, messageOf, type ToolResult } from "../host.js"
import { sliceChart, trendChart } from "./charts.js"
import { dimensions } from "./dimensions.js"
import { causeList, failedCaseList } from "./failures.js"
import { provenance, verdict } from "./verdict.js"
import { viewOf } from "./view.js"

function show(result: ToolResult): void {
  try {
    const view = viewOf(result)
    const charts = [sliceChart(view), trendChart(view)]
    fill(
      main,
      verdict(view),
      dimensions(view),
      charts.some(Boolean) && h("div", "pair", charts),
      causeList(view),
      failedCaseList(view),
      provenance(view)
    )
  } catch (cause) {
    fill(main, problem(messageOf(cause)))
  }
}

// `evalwitness report` puts the result in the page.
const embedded = document.getElementById("result")?.textContent
if (embedded) show(JSON.parse(embedded))
else {
  fill(main, waiting("Waiting for the run's evidence…"))
  connect("evalwitness-run-evidence", show).catch((cause) => fill(main, problem(messageOf(cause))))
}
