import { VIEW_COLUMNS } from "./reeval-columns.js"
import { runId, startOf } from "./runs.js"

export const [R1, R2, R3, R4, R5] = [1, 2, 3, 4, 5].map(runId)
export const [T1, T2, T3] = [1, 2, 3].map(startOf)

/** A view's rows as lists of these space-separated columns, by default all of reeval's. */
export async function rowsOf(project, view, columns = VIEW_COLUMNS[view], where = {}) {
  const { rows } = await project.call(`query_${view}`, { where })
  return rows.map((row) => columns.split(" ").map((column) => row[column]))
}

export const nulls = (length) => Array(length).fill(null)

export const [CONTROL, HOUSE, TERSE] = ["-", "house", "terse"].map((environment) => `cx/${environment}/box`)

/** Each tool call takes a second and 100 tokens. */
export const worked = (letters, tools) =>
  tools.map((calls, at) => ({
    outcome: letters[at] === "p" ? "pass" : "fail",
    activity: { tools: calls, fileEdits: 2 },
    timings: { agentMs: calls * 1000 },
    usage: { input: calls * 50, cacheRead: calls * 20, cacheWrite: calls * 5, output: calls * 25, reasoning: 7 }
  }))

const AGENT = { harnessKind: "codex", model: "m1" }

export const control = (attempts, more) => ({ ...AGENT, gate: "none", attempts, ...more })

export const variant = (name, attempts, more) => ({ ...AGENT, role: "variant", variant: name, attempts, ...more })

export const LIFT = {
  vs: CONTROL,
  variant: { pass: 4, counted: 4 },
  control: { pass: 0, counted: 4 },
  points: 1,
  interval: { lo: 0.30719, hi: 1 },
  withinNoise: false,
  minLift: 0.2
}

/** An eval whose variant passes 4 of 4 with these tool calls, and whose control passes none with 10, 12, 14 and 20. */
export const lifted = (tools = [3, 4, 5, 6], more = {}) => ({
  cells: {
    [CONTROL]: control(worked("ffff", [10, 12, 14, 20])),
    [HOUSE]: variant("house", worked("pppp", tools), { lift: LIFT, ...more })
  }
})

export const FAMILY = {
  id: "greets",
  name: "Greets",
  cases: 9,
  ran: 8,
  outcome: "pass",
  rates: [{ cell: HOUSE, cases: 8, pass: 7, counted: 8, rate: 0.875, interval: { lo: 0.529, hi: 0.978 } }],
  lifts: [
    {
      variant: HOUSE,
      vs: CONTROL,
      pairs: 8,
      variantRate: 0.875,
      controlRate: 0.125,
      discordant: { variantOnly: 6, controlOnly: 0 },
      points: 0.75,
      interval: { lo: 0.25123, hi: 0.89, method: "newcombe-paired" },
      p: 0.03125,
      withinNoise: false,
      verdict: "lift",
      minLift: 0.1,
      outcome: "pass",
      effort: {
        tools: { ratio: 0.5, p: 0.01, verdict: "fewer" },
        agentMs: { ratio: 0.9, p: 0.4, verdict: "noise" },
        tokens: { ratio: 1.5, p: 0.02, verdict: "more" }
      }
    }
  ]
}

export const check = (label, pass, fail, more) => ({ label, pass, fail, error: 0, notRun: 0, ...more })

export const onBranch = (branch) => ({ git: { sha: "a".repeat(40), branch, dirty: false } })

export const seeing = (paths) => Object.entries(paths).map(([path, sha256]) => ({ path, sha256 }))

export const SKILL = "~/.agents/skills/greeting/SKILL.md"
export const RUNTIME_STATE = "~/.cursor/cli-config.json"

export const ENVIRONMENTS = [
  { name: "twin", digest: "d", skills: [{ name: "other" }] },
  {
    name: "house",
    digest: "d",
    skills: [
      { name: "greeting", placement: "home" },
      { name: "unused", placement: "project" }
    ]
  }
]
