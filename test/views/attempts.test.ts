import { expect, it } from "vitest"
import { recordOf, reevalProject, transcriptOf } from "../support/reeval.js"
import {
  CONTROL,
  control,
  ENVIRONMENTS,
  HOUSE,
  R1,
  RUNTIME_STATE,
  rowsOf,
  SKILL,
  seeing,
  T1,
  variant
} from "../support/views.js"

const [FIRST, SECOND, THIRD] = [1, 2, 3].map((n) => [`a # ${HOUSE}#${n}`, `${HOUSE}#${n}`])

function projectOf(attempts, others = {}) {
  const project = reevalProject()
  const cells = { ...others, [HOUSE]: variant("house", attempts, { environmentDigest: "d" }) }
  project.add(recordOf(1, { a: { cells } }, { environments: ENVIRONMENTS }))
  return project
}

const shell = (command) => ({ type: "tool", turn: 0, tool: "shell", input: { command }, ok: true })

/** The first attempt makes five calls, the second none, and the third's three calls were not kept. */
function withCalls() {
  const context = seeing({ [SKILL]: "1", "AGENTS.md": "2", [RUNTIME_STATE]: "3" })
  const transcript = transcriptOf([
    { type: "prompt", text: "Greet" },
    "not JSON",
    shell("ls"),
    { type: "tool", tool: "Skill", input: { skill: "greeting" }, ok: true },
    shell(`cat ${SKILL}`),
    shell("npm test"),
    shell("pwd")
  ])
  return projectOf([
    { context, activity: { tools: 5 }, files: { transcript } },
    { context, activity: { tools: 0 } },
    { context, activity: { tools: 3 } }
  ])
}

it("skill_reads counts loads and reads, and leaves out an attempt whose calls are unknown", async () => {
  expect(await rowsOf(withCalls(), "skill_reads")).toEqual([
    [R1, "a", HOUSE, ...FIRST, "house", "greeting", "home", 3, 2],
    [R1, "a", HOUSE, ...FIRST, "house", "unused", "project", null, 0],
    [R1, "a", HOUSE, ...SECOND, "house", "greeting", "home", null, 0],
    [R1, "a", HOUSE, ...SECOND, "house", "unused", "project", null, 0]
  ])
})

it("skill_files does the same for each declared file", async () => {
  expect(await rowsOf(withCalls(), "skill_files")).toEqual([
    [R1, "a", HOUSE, "house", ...FIRST, SKILL, 2, 3],
    [R1, "a", HOUSE, "house", ...FIRST, "AGENTS.md", 0, null],
    [R1, "a", HOUSE, "house", ...SECOND, SKILL, 0, null],
    [R1, "a", HOUSE, "house", ...SECOND, "AGENTS.md", 0, null]
  ])
})

it("context_use counts each class of call, and shows the first", async () => {
  expect(await rowsOf(withCalls(), "context_use")).toEqual([
    [R1, "a", HOUSE, "house", ...FIRST, "workspace", 2, 2, "ls"],
    [R1, "a", HOUSE, "house", ...FIRST, "context", 2, 3, "greeting"],
    [R1, "a", HOUSE, "house", ...FIRST, "verify", 1, 5, "npm test"]
  ])
})

it("effort takes the median calls of each class over the attempts whose calls are known", async () => {
  const columns = ["context", "dependency", "web", "verify", "workspace"].map((name) => `${name}_calls_median`)
  expect(await rowsOf(withCalls(), "effort", columns.join(" "))).toEqual([[1, 0, 0, 0.5, 1]])
})

it("failing_attempts has a row for each failure and skill, gated or not", async () => {
  const assertions = ["pass", "error", "fail", "fail"].map((status, at) => ({ label: `check ${at + 1}`, status }))
  const failed = { durationMs: 9, assertions, error: { kind: "assertion", message: "No" } }
  const killed = {
    outcome: "infra_error",
    error: { kind: "infra", message: "OOM", resource: { cause: "oom", kills: 2 } }
  }
  const project = projectOf(["p", "s", killed], { [CONTROL]: control([failed]) })
  const ofSkill = (skill) =>
    [R1, T1, "a", THIRD[0], HOUSE, "cx", "m1", "house", skill].concat(["infra_error", "infra", "OOM", null, 2, null])
  expect(await rowsOf(project, "failing_attempts")).toEqual([
    [R1, T1, "a", `a # ${CONTROL}#1`, CONTROL, "cx", "m1", "-", null, "fail", "assertion", "No", 9, 0, "check 3"],
    ofSkill("greeting"),
    ofSkill("unused")
  ])
})

it("context_use classes a call by its whole target, and shows the first 300 characters", async () => {
  const command = `echo ${"word ".repeat(80)}&& npm test`
  const project = projectOf([{ activity: { tools: 1 }, files: { transcript: transcriptOf([shell(command)]) } }])
  expect(await rowsOf(project, "context_use", "class example")).toEqual([["verify", command.slice(0, 300)]])
})
