import { expect, it } from "vitest"
import { recordOf, reevalProject } from "../support/reeval.js"
import {
  CONTROL,
  check,
  control,
  FAMILY,
  HOUSE,
  lifted,
  nulls,
  onBranch,
  R1,
  rowsOf,
  T1,
  TERSE,
  variant,
  worked
} from "../support/views.js"

function projectOf(evals, header) {
  const project = reevalProject()
  project.add(recordOf(1, evals, { ...onBranch("main"), ...header }))
  return project
}

const line = (row) => row.map(String).join(" ")

it("lift copies a stored lift without rounding it", async () => {
  expect((await rowsOf(projectOf({ a: lifted(undefined, { fingerprint: "f" }) }), "lift")).map(line)).toEqual([
    `${R1} ${T1} main a cx m1 house ${CONTROL} 4 4 0 4 1 0 1 0.30719 1 0 0.2 pass f`
  ])
})

it("family_lift copies a family's lift, and names its cell's harness and variant", async () => {
  const project = projectOf({ a: { ...lifted(), family: { id: "greets", case: 0 } } }, { families: [FAMILY] })
  expect((await rowsOf(project, "family_lift")).map(line)).toEqual([
    `${R1} greets Greets cx house ${HOUSE} ${CONTROL} 8 0.875 0.125 6 0 0.75 0.25123 0.89 newcombe-paired 0.03125 0 ` +
      `lift 0.1 pass 0.5 0.01 fewer 0.9 0.4 noise 1.5 0.02 more ${T1} main`
  ])
})

it("effort gives each cell's quartiles, and a variant's contrast with its control", async () => {
  const project = projectOf({ a: lifted(), b: { cells: { [CONTROL]: control("es") } } })
  expect(await rowsOf(project, "effort")).toEqual([
    [R1, "a", CONTROL, "control", null, "cx", "-", 4].concat(
      [13, 11.5, 15.5, 13, 11.5, 15.5, 2, 1300, 1150, 1550],
      nulls(24)
    ),
    [R1, "a", HOUSE, "variant", "house", "cx", "house", 4].concat(
      [4.5, 3.75, 5.25, 4.5, 3.8, 5.3, 2, 450, 375, 525],
      [CONTROL, 4, 13, 13, 1300],
      [0.3462, 0.3462, -8.5, 0.3462, 0.0286, 0.0286, 0.0286],
      [1, 1, 1, "fewer", "fewer", "fewer", null],
      nulls(5)
    ),
    [R1, "b", CONTROL, "control", null, "cx", "-", 0, ...nulls(34)]
  ])
})

it.each([
  ["one attempt", 1, [500, 0.3846, "insufficient", "some cells did not report usage"]],
  ["a whole side", 4, [null, null, null, "some cells did not report usage"]]
])("effort never counts usage that %s left unreported as zero", async (_, silent, expected) => {
  const attempts = worked("pppp", [3, 4, 5, 6]).map((one, at) => (at < silent ? { ...one, usage: null } : one))
  const project = projectOf({ a: lifted(undefined, { attempts }) })
  const columns = "tokens_median tokens_ratio tokens_verdict tokens_note"
  expect(await rowsOf(project, "effort", columns, { role: "variant" })).toEqual([expected])
})

it("contrasts pairs every later cell with every earlier one, controls first, where there are two variants", async () => {
  const cells = {
    [HOUSE]: variant("house", worked("pppp", [3, 4, 5, 6]), {
      checks: [check("greets", 4, 0), check("short", 0, 4), check("alone", 4, 0)]
    }),
    [CONTROL]: control(worked("ffff", [10, 12, 14, 20]), { checks: [check("greets", 0, 4), check("short", 4, 0)] }),
    [TERSE]: variant("terse", worked("ppff", [4, 6, 8, 10]), { checks: [check("greets", 2, 2), check("short", 0, 0)] })
  }
  const rows = await rowsOf(projectOf({ a: { cells }, "one variant": lifted() }), "contrasts")
  expect(rows.map(line)).toEqual([
    `${R1} a cx box ${HOUSE} ${CONTROL} house - 4 4 0 4 1 0.307 1 effect ` +
      "4.5 13 0.3462 0.0286 1 fewer 0.3462 1 fewer 0.3462 1 fewer 2 greets · short",
    `${R1} a cx box ${TERSE} ${CONTROL} terse - 2 4 0 4 0.5 -0.102 0.85 noise ` +
      "7 13 0.5385 0.0571 0 insufficient 0.5385 0 insufficient 0.5385 0 insufficient 1 null",
    `${R1} a cx box ${TERSE} ${HOUSE} terse house 2 4 4 4 -0.5 -0.85 0.102 noise ` +
      "7 4.5 1.5556 0.2286 0 noise 1.5556 0 noise 1.5556 0 noise 1 null"
  ])
})

it("contrasts gives no points to a side with no counted attempt", async () => {
  const cells = { ...lifted().cells, [TERSE]: variant("terse", "ee") }
  const where = { a_key: TERSE, b_key: CONTROL }
  expect(await rowsOf(projectOf({ a: { cells } }), "contrasts", "points lo hi pass_verdict verdict", where)).toEqual([
    [null, null, null, "insufficient", null]
  ])
})

it("question_pairs reads the two orders of a pair as one result", async () => {
  const pairs = ["x x", "x tie", "x x", "y y", "tie tie", "x y", "y x"]
  const question = { question: "Clearer?", a: "x", b: "y" }
  const votes = pairs.flatMap((winners, run) =>
    winners
      .split(" ")
      .map((winner, at) => ({ ...question, cut: "within", harness: "cx", run, winner, swapped: at > 0 }))
  )
  const across = { ...question, cut: "across", arm: "house", run: 1, winner: "y", swapped: false }
  const project = projectOf({ a: { ...lifted(), answers: [{ votes: [across, ...votes] }] } })
  expect(await rowsOf(project, "question_pairs")).toEqual([
    [R1, "a", "Clearer?", "across", "house", "x", "y", 1, 0, 1, 0, 0, 0],
    [R1, "a", "Clearer?", "within", "cx", "x", "y", 7, 3, 1, 1, 2, 1]
  ])
})

it("check_rates has every label, and check_discrimination a variant's that have a verdict", async () => {
  const checks = [
    check("greets", 2, 1, { error: 1, control: { pass: 0, fail: 3, error: 0, notRun: 1 }, verdict: "mixed" }),
    check("late", 0, 0, { notRun: 4 })
  ]
  const project = projectOf({ a: lifted(undefined, { checks }) })
  expect(await rowsOf(project, "check_rates")).toEqual([
    [R1, "a", HOUSE, "cx", "house", "variant", "greets", 2, 1, 1, 0, 2 / 3],
    [R1, "a", HOUSE, "cx", "house", "variant", "late", 0, 0, 0, 4, null]
  ])
  expect(await rowsOf(project, "check_discrimination")).toEqual([
    [R1, "a", "cx", "house", HOUSE, "greets", 2, 1, 0, 0, 3, 1, "mixed"]
  ])
})
