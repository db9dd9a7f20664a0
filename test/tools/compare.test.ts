import { expect, it } from "vitest"
import { archive, log, sample } from "../support/inspect.js"
import { tempProject } from "../support/project.js"
import { at, bytesOf, CELL, many, recordOf, reevalProject, SCRATCH } from "../support/reeval.js"
import { runId } from "../support/runs.js"

const edited = (attempts, parts = { harness: "edited" }) => ({ attempts, parts })

it.each([
  ["regressed", "p", "f", { status: "regressed", base: "pass", head: "fail" }],
  ["fixed", "f", "p", { status: "fixed" }],
  ["still failing", "f", "f", { status: "same" }],
  ["skipped", "p", "s", { status: "same" }],
  ["an infra error, before drift", "p", edited("e"), { status: "infra" }],
  [
    "drift with equal outcomes",
    "p",
    edited("p"),
    { status: "drift", moved: "same", changes: ["harness config changed"] }
  ],
  ["drift for the worse", "ppf", edited("pff"), { status: "drift", moved: "worse" }],
  ["drift for the better", "f", edited("p"), { status: "drift", moved: "better" }],
  [
    "a changed gate, which is no drift",
    edited("p", { gate: "1" }),
    edited("f", { gate: "2" }),
    { status: "regressed" }
  ],
  [
    "only the shared cells",
    "p",
    { cells: { [CELL]: "p", "new/-/fake": "f" } },
    { status: "same", head: "pass", cells: { added: ["new/-/fake"], removed: [] } }
  ],
  [
    "no shared cell",
    "p",
    { cells: { "new/-/fake": "p" } },
    { status: "drift", changes: ["cell new/-/fake added", `cell ${CELL} removed`] }
  ],
  [
    "edited sources",
    { cells: { [CELL]: "p" }, sources: { c: "1", b: "1" } },
    { cells: { [CELL]: "p" }, sources: { c: "2", a: "1" } },
    { changes: ["a added", "b removed", "c changed"] }
  ]
])("classes %s", async (_, base, head, row) => {
  expect((await reevalProject({ a: base }, { a: head }).call("compare", { all: true })).rows).toMatchObject([row])
})

it("lists changed parts in one order, whichever cell they come from", async () => {
  const cells = (first, second) => ({ a: { cells: { "x/-/-": edited("p", first), "y/-/-": edited("p", second) } } })
  const { rows } = await reevalProject(cells({}, {}), cells({ judge: "2" }, { harness: "2" })).call("compare")
  expect(rows[0].changes).toEqual(["harness config changed", "judge changed"])
})

it("follows head's order, then base's, and counts the rows that are the same", async () => {
  const { call } = reevalProject({ gone: "p", kept: "p", broke: "p" }, { broke: "f", kept: "p", fresh: "p" })
  const ids = async (input) => (await call("compare", input)).rows.map(({ id, status }) => `${id} ${status}`)
  expect(await ids({})).toEqual(["broke regressed", "fresh added", "gone removed"])
  expect(await ids({ offset: 1, limit: 1 })).toEqual(["fresh added"])
  expect(await ids({ filter: "GONE" })).toEqual(["gone removed"])
  expect(await call("compare", { all: true })).toMatchObject({ same: 1, rows: { length: 4 } })
})

it.each([
  [["v1"], ["v2"], "drift", [{ field: "judgeServed", base: "v1", head: "v2", outsideFingerprint: true }]],
  [[], ["v2"], "regressed", []]
])("with the judge served as %j and then %j, a new failure is %s", async (before, after, status, changes) => {
  const { add, call } = reevalProject()
  add(recordOf(1, { a: "p" }, { stack: { judge: { resolvedModels: before } } }))
  add(recordOf(2, { a: "f" }, { stack: { judge: { resolvedModels: after } } }))
  expect(await call("compare")).toMatchObject({ changes, rows: [{ status }] })
})

it("gives the median effort of counted attempts", async () => {
  const spent = (tools, outcome = "pass") => ({
    outcome,
    activity: { tools, fileEdits: 1 },
    timings: { agentMs: tools * 10 }
  })
  const { rows } = await reevalProject(
    { a: [spent(1), spent(9), spent(2), spent(99, "infra_error")] },
    { a: [spent(4, "fail")] }
  ).call("compare")
  expect(rows[0].perCell).toMatchObject([
    {
      key: CELL,
      base: { pass: 3, effort: { n: 3, tools: { median: 2 }, agentMs: { median: 20 }, fileEdits: 1 } },
      head: { fail: 1 }
    }
  ])
})

it("takes no scratch or unfinished run as its base", async () => {
  const { add, call } = reevalProject()
  add(recordOf(2, { a: "p" }), SCRATCH)
  add(recordOf(3, { a: "p" }, { status: "interrupted" }))
  add(recordOf(4, { a: "p" }))
  expect(await call("compare")).toMatchObject({ base: null, changes: [], rows: [{ status: "added" }] })
  add(recordOf(1, { a: "p" }))
  expect((await call("compare")).base).toEqual({ runId: runId(1), recorded: true, inHistory: null })
})

it("prefers an ancestor's run to a newer one from another branch", async () => {
  const { add, call, commit, git } = reevalProject()
  const [fork, side] = [commit("fork"), commit("side")]
  git("checkout", fork)
  for (const [n, sha] of [fork, side, commit("tip")].entries()) add(recordOf(n, { a: "p" }, at(sha)))
  expect((await call("compare")).base).toMatchObject({ runId: runId(0), inHistory: true })
  expect((await call("compare", { base: side })).base).toMatchObject({ runId: runId(1), inHistory: false })
})

it("drops perCell first and worse rows last to fit its budget", async () => {
  const { call } = reevalProject(
    { ...many(200, "p"), broke: "p", worse: "p" },
    { ...many(200, edited("p")), broke: "f", worse: edited("f") }
  )
  const result = await call("compare")
  expect(bytesOf(result)).toBeLessThanOrEqual(8000)
  expect(result.rows.slice(-2).map(({ id }) => id)).toEqual(["broke", "worse"])
  expect([result.rows.some((row) => row.perCell), result.cut]).toEqual([false, expect.stringContaining("of 202 rows")])
  expect((await call("compare", { limit: 202 })).rows.filter((row) => row.perCell)).toHaveLength(202)
})

it("warns where a sample's number names another input than before", async () => {
  const project = tempProject()
  const edited = { input: "Another question" }
  const later = { eval: { eval_id: "eval-2", run_id: "command-2", created: "2026-03-02T10:00:00Z" } }
  project.write("logs/a.eval", archive(log([sample(1), sample(2), sample("named")])))
  project.write("logs/b.eval", archive(log([sample(1), sample(2, "C", edited), sample("named", "C", edited)], later)))
  expect((await project.call("compare")).warnings).toEqual([expect.stringMatching(/matched by number.*: quiz\/2\. /)])
})
