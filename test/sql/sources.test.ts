import { rmSync } from "node:fs"
import { assert, it } from "vitest"
import { tempProject } from "../support/project.js"
import { runOf } from "../support/runs.js"

const log = (n, evals, header) =>
  runOf(n, evals, { runId: undefined, suite: undefined, origin: { runnerId: `log-${n}` }, ...header })

function projectReading(...sources) {
  const project = tempProject()
  project.write("evalwitness.json", { sources })
  return project
}

const listed = async ({ call }, field) => (await call("history")).runs.map((run) => run[field])

it("reads files in place, under ids that survive a rebuild, and follows the config", async () => {
  const project = projectReading("out put\\*.json")
  project.write("out put/résumé.json", log(1, { refusal: "f" }))
  project.write("later/b.json", log(2, { refusal: "p" }))
  const ids = await listed(project, "runId")
  assert.lengthOf(ids, 1)
  rmSync(`${project.root}/.evalwitness`, { recursive: true })
  project.write("evalwitness.json", { sources: ["**/*.json", "!evalwitness.json"] })
  const { runs, warnings } = await project.call("history")
  assert.deepEqual([runs.length, runs[0].runId, warnings], [2, ids[0], undefined])
})

it("warns when no file matches", async () => {
  assert.include((await projectReading("logz/*").call("history")).warnings[0], "`sources`")
})

it("picks up a log as it grows, though a copy was imported meanwhile", async () => {
  const project = projectReading("logs/*")
  await project.cli(["import", project.write("logs/a.json", log(1, { refusal: "p" }, { status: "running" }))])
  project.write("logs/a.json", log(1, { refusal: "pf" }, { status: "running" }))
  assert.equal((await project.call("failures")).summary.attempts, 2)
  project.write("logs/a.json", log(1, { refusal: "pff" }))
  assert.include(await project.call("failures"), { failing: 2, status: "complete" })
  assert.lengthOf(await listed(project, "runId"), 1)
})

it("keeps an imported copy of a run that it reads in place", async () => {
  const project = projectReading("logs/*")
  const path = project.write("logs/a.json", log(1, { refusal: "f" }))
  const ids = await listed(project, "runId")
  await project.cli(["import", path, "--suite", "nightly"])
  rmSync(path)
  assert.deepEqual([await listed(project, "runId"), await listed(project, "suite")], [ids, ["nightly"]])
})

it("names suites as a rebuild would, whatever order the files come and go in", async () => {
  const project = projectReading("logs/*")
  project.write("logs/a.json", log(2, { refusal: "p" }, { name: "Second" }))
  project.write("logs/b.json", log(3, { refusal: "p" }, { name: "Third" }))
  assert.deepEqual(await listed(project, "suite"), ["Second", "Second"])
  const first = project.write("logs/c.json", log(1, { refusal: "p" }, { name: "First" }))
  assert.deepEqual(await listed(project, "suite"), ["First", "First", "First"])
  rmSync(first)
  assert.deepEqual(await listed(project, "suite"), ["Second", "Second"])
})
