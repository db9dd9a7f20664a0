import { expect, it } from "vitest"
import { read, refusalOf } from "../support/read-file.js"
import { evalOf } from "../support/runs.js"

const record = (more) => ({ kind: "evalwitness-run", schemaVersion: 1, evals: [evalOf("refund", "p")], ...more })
const withAttempts = (...attempts) => record({ evals: [{ id: "refund", attempts }] })

it("works out everything that a minimal record leaves out", async () => {
  const run = await read(withAttempts({ outcome: "pass" }, { outcome: "fail" }, { outcome: "infra_error" }))
  expect(run).toMatchObject({
    status: "complete",
    summary: { evals: 1, attempts: 3, pass: 1, fail: 1, infraError: 1, skipped: 0 },
    cost: { usage: null, usd: null, judgeTokens: null },
    evals: [{ key: "refund", outcome: "fail", passRate: 0.5, cells: [{ key: "default/-/-", runs: 3 }] }]
  })
  expect(run.evals[0].attempts.map(({ n }) => n)).toEqual([1, 2, 3])
})

it.each([
  ["pp", "all", "pass", 1],
  ["ppf", "all", "fail", 2 / 3],
  ["pppf", { passRate: 0.75 }, "pass", 0.75],
  ["pf", { passRate: 0.75 }, "fail", 0.5],
  ["ee", "all", "infra_error", null],
  ["ss", "all", "skipped", null]
])("judges the attempts %s under the gate %j", async (attempts, gate, outcome, passRate) => {
  const run = await read(record({ evals: [evalOf("refund", { attempts, cells: [{ key: "fast", gate }] })] }))
  expect(run.evals[0].cells).toMatchObject([{ outcome, passRate: passRate && expect.closeTo(passRate, 3) }])
})

it("numbers attempts within their cell, and totals only what was measured", async () => {
  const attempt = (cell, costUsd) => ({ outcome: "pass", cell, costUsd })
  const run = await read(withAttempts(attempt("a", 0.1), attempt("b"), attempt("a", 0.2)))
  expect(run.evals[0].attempts.map(({ id }) => id)).toEqual(["a#1", "b#1", "a#2"])
  expect(run.cost.usd).toBe(0.3)
})

it("reports stated counts as stated, and keeps fields that it does not know", async () => {
  const cells = [{ key: "fast", runs: 10, pass: 9, fail: 1 }]
  const run = await read(record({ team: "search", evals: [evalOf("refund", { attempts: "f", cells })] }))
  expect(run).toMatchObject({ team: "search", summary: { attempts: 10, pass: 9, fail: 1 } })
})

it("reads an outcome in any letter case", async () => {
  expect((await read(withAttempts({ outcome: "PASS" }, { outcome: " Fail " }))).summary).toMatchObject({
    pass: 1,
    fail: 1
  })
})

it.each(["2026-01-31T09:30:00Z", "2026-01-31 09:30", "2026/01/31 09:30:00 UTC", "2026-01-31T11:30:00,000+0200"])(
  "reads the start %s",
  async (startedAt) => expect((await read(record({ startedAt }))).startedAt).toBe("2026-01-31T09:30:00.000Z")
)

it.each([
  ["no evals", record({ evals: undefined }), /`evals` is required/],
  ["evals by name", record({ evals: { refund: {} } }), /`evals` must be an array/],
  ["no outcome", withAttempts({}), /`evals.0.attempts.0.outcome` is required/],
  ["a boolean outcome", withAttempts({ outcome: true }), /`evals.0.attempts.0.outcome` must be a string/],
  ["an unknown outcome", withAttempts({ outcome: "ok" }), /"refund" has the outcome "ok". Use one of pass, fail/],
  ["a cost in quotes", withAttempts({ outcome: "pass", costUsd: "1" }), /costUsd` must be a number/],
  ["a commit with no sha", record({ git: {} }), /`git.sha` is required/],
  ["an eval listed twice", record({ evals: [evalOf("a", "p"), evalOf("a", "f")] }), /"a" occurs twice/],
  ["one n twice", withAttempts({ outcome: "pass", n: 1 }, { outcome: "fail", n: 1 }), /#1" occurs twice/],
  ["an ambiguous date", record({ startedAt: "01/02/2026" }), /"01\/02\/2026", is not an ISO 8601 time/],
  ["a day that its month lacks", record({ startedAt: "2026-02-30T09:30:00Z" }), /not an ISO 8601 time/],
  ["a later version", record({ schemaVersion: 2 }), /Upgrade evalwitness/],
  ["another kind", record({ kind: "report" }), /of the kind "report"/]
])("names the mistake in a record with %s", async (_, content, reason) =>
  expect(await refusalOf(content)).toMatch(reason)
)
