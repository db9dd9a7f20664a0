import { expect, it } from "vitest"
import { tempProject } from "../support/project.js"
import { CELL, file, recordOf, reevalProject, SCRATCH } from "../support/reeval.js"
import { runOf } from "../support/runs.js"
import {
  check,
  HOUSE,
  onBranch,
  R1,
  R2,
  R3,
  R4,
  R5,
  RUNTIME_STATE,
  rowsOf,
  seeing,
  T1,
  T2,
  T3,
  variant
} from "../support/views.js"

const aHash = expect.stringMatching(/^[0-9a-f]+$/)

/** A cell whose context part follows from the files that its attempt saw, as reeval's does. */
const saw = (paths, parts = {}, outcome = "pass") => ({
  attempts: [{ outcome, context: seeing(paths) }],
  parts: { context: JSON.stringify(paths), ...parts }
})

const judged = (verdict, score, key = "0:a") => ({ key, question: "Polite?", verdict, score, threshold: 0.7 })

it("eval_trend lists each eval of each run, scratch ones too, newest first", async () => {
  const project = reevalProject()
  const evalOf = (passRate, fingerprint, attempts) => ({ cells: { [CELL]: attempts }, passRate, fingerprint })
  const runner = { kind: "ci", pr: { number: 7, baseRef: "main" } }
  project.add(recordOf(1, { b: evalOf(2 / 3, "f", "ppf"), a: evalOf(null, "g", "e") }, { ...onBranch("fix"), runner }))
  project.add(recordOf(2, { b: evalOf(1, "h", "p") }), SCRATCH)
  expect(await rowsOf(project, "eval_trend")).toEqual([
    ["b", R2, T2, null, null, 0, "pass", 1, "h"],
    ["a", R1, T1, "fix", 7, 1, "infra_error", null, "g"],
    ["b", R1, T1, "fix", 7, 1, "fail", 2 / 3, "f"]
  ])
})

it("drift compares a cell with the last run that had it", async () => {
  const changed = { attempts: "p", parts: { judge: "k", agentCli: "2", sources: "t" } }
  const project = reevalProject({ a: "p" }, { b: "p" }, { a: changed, b: "f" }, { a: changed })
  expect(await rowsOf(project, "drift")).toEqual([
    [R3, R1, "a", CELL, "sources agent_cli judge", null, 0, "sources agent_cli judge"]
  ])
})

it.each([
  ["runtime state", saw({ [RUNTIME_STATE]: "2", b: "1" }), ["context", RUNTIME_STATE, 1, null]],
  [
    "that and the image",
    saw({ [RUNTIME_STATE]: "2", b: "1" }, { image: "i" }),
    ["image context", RUNTIME_STATE, 0, "image"]
  ],
  ["real files too", saw({ [RUNTIME_STATE]: "2", a: "1" }), ["context", `a, b, ${RUNTIME_STATE}`, 0, "context"]],
  ["no file", saw({ [RUNTIME_STATE]: "1", b: "1" }, { context: "x" }), ["context", null, 0, "context"]]
])("drift tells noise from a change of %s", async (_, after, expected) => {
  const project = reevalProject({ a: saw({ [RUNTIME_STATE]: "1", b: "1" }) }, { a: after })
  expect(await rowsOf(project, "drift", "changed changed_paths noise real_changed")).toEqual([expected])
})

it("flaky_cells pools comparable runs, and calls a cell flaky from six counted attempts", async () => {
  const project = reevalProject(
    { a: "ppf", steady: "pp", edited: "p" },
    { a: "ffe", b: saw({ [RUNTIME_STATE]: "1" }), edited: { attempts: "f", parts: { sources: "t" } } },
    { a: "p", b: saw({ [RUNTIME_STATE]: "2" }, {}, "fail") }
  )
  expect(await rowsOf(project, "flaky_cells")).toEqual([
    ["b", CELL, aHash, 2, 0, T2, T3, 1, 2, 0, 0.5, 0.095, 0.905, "insufficient", "agent", 6],
    ["a", CELL, aHash, 3, 1, T1, T3, 3, 6, 1, 0.5, 0.188, 0.812, "flaky", "infra", 6]
  ])
})

const diffed = (text, kind = "assertion") => ({
  error: { kind, message: "No" },
  files: { diff: file(`${text.length}.patch`, text) }
})

it.each([
  ["infra", "a fail of kind infra", [diffed("x", "infra"), { judgements: [judged("fail", 0.65)] }]],
  ["judge", "a score just under the threshold", [{ ...diffed("x"), judgements: [judged("fail", 0.65)] }]],
  ["judge", "a score exactly 0.1 under", [{ judgements: [{ ...judged("fail", 0.7), threshold: 0.8 }] }]],
  ["agent", "a score far under", [{ judgements: [judged("fail", 0.5), judged("pass", 0.75, "1:b")] }]],
  ["check", "a diff that also passed", [diffed("x")]],
  ["agent", "one diff that never passed", [diffed("x"), diffed("yy")]],
  ["agent", "an empty diff", [diffed("")]],
  ["agent", "a timeout", [diffed("x", "timeout")]]
])("flaky_cells blames the %s for %s", async (cause, _, failures) => {
  const passes = ["x", ""].map((text) => ({ ...diffed(text), outcome: "pass", error: null }))
  expect(await rowsOf(reevalProject({ a: passes }, { a: failures }), "flaky_cells", "cause")).toEqual([[cause]])
})

it("verdict_flips compares a judgement with the last run that had it, whatever the fingerprint", async () => {
  const steady = judged("pass", 1, "1:b")
  const verdicts = (...all) => all.map((verdict) => ({ judgements: [judged(verdict, 0.5), steady] }))
  const project = reevalProject(
    { a: verdicts("pass") },
    { a: "p" },
    { a: { attempts: verdicts("pass", "fail", "fail"), parts: { judge: "k" } } },
    { a: verdicts("fail", "fail", "pass") },
    { a: verdicts("fail") }
  )
  expect(await rowsOf(project, "verdict_flips")).toEqual([
    [R5, R4, "a", CELL, "0:a", "Polite?", 1 / 3, 0, 1],
    [R3, R1, "a", CELL, "0:a", "Polite?", 1, 1 / 3, 3]
  ])
})

it("check_streaks walks back over one branch's recorded runs to the first unclean one", async () => {
  const project = reevalProject()
  const add = (n, tally, branch = "main", folder = undefined) =>
    project.add(recordOf(n, { a: { attempts: "p", checks: [tally] } }, onBranch(branch)), folder)
  add(0, check("c", 0, 0, { error: 1 }), "fix")
  add(1, check("c", 5, 0))
  add(2, check("c", 1, 2))
  add(3, check("c", 3, 0))
  add(4, check("c", 2, 0))
  add(5, check("c", 0, 0, { notRun: 1 }))
  add(6, check("c", 0, 9), "main", SCRATCH)
  const [main, fix, ...others] = await rowsOf(project, "check_streaks")
  expect(main).toEqual(["a", CELL, "c", aHash, "main", 5, 2, 2, 5, R3, R5, R2])
  expect(fix.slice(4)).toEqual(["fix", 1, 0, 0, 0, null, recordOf(0, {}).runId, recordOf(0, {}).runId])
  expect(others).toEqual([])
})

it("check_streaks counts a variant's run only if the control passed too, and restarts with the fingerprint", async () => {
  const run = (verdict, parts) => ({
    a: { cells: { [HOUSE]: variant("house", "p", { parts, checks: [check("c", 1, 0, { verdict })] }) } }
  })
  const project = reevalProject(run("discriminates"), run("both-pass"), run("both-pass", { image: "i" }))
  expect(await rowsOf(project, "check_streaks", "runs streak_runs streak_since last_run ended_by")).toEqual([
    [1, 1, R3, R3, null],
    [2, 1, R2, R2, R1]
  ])
})

it("never matches an eval with its namesake in another suite", async () => {
  const run = (n, suite, outcome, sources) =>
    runOf(
      n,
      {
        a: {
          cells: [{ key: CELL, fingerprintParts: { sources } }],
          attempts: [{ outcome, judgements: [judged(outcome, 0)], assertions: [{ label: "c", status: outcome }] }]
        }
      },
      { suite }
    )
  const project = tempProject([run(1, "shop", "pass", "1"), run(2, "bank", "fail", "1"), run(3, "shop", "fail", "2")])
  expect(await rowsOf(project, "drift", "run_id prev_run_id")).toEqual([[R3, R1]])
  expect(await rowsOf(project, "verdict_flips", "run_id prev_run_id")).toEqual([[R3, R1]])
  expect(await rowsOf(project, "flaky_cells")).toEqual([])
  expect(await rowsOf(project, "check_streaks", "last_run runs")).toEqual([
    [R3, 1],
    [R2, 1],
    [R1, 1]
  ])
})

it("flaky_cells dates a pool by when its runs started, whatever the order of their ids", async () => {
  const project = tempProject([runOf(1, { a: "p" }, { startedAt: T3 }), runOf(2, { a: "f" })])
  expect(await rowsOf(project, "flaky_cells", "first_seen last_seen")).toEqual([[T2, T3]])
})
