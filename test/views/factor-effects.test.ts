import { expect, it } from "vitest"
import { tempProject } from "../support/project.js"
import { CELL, recordOf, reevalProject } from "../support/reeval.js"
import { attemptOf, runOf } from "../support/runs.js"
import {
  CONTROL,
  control,
  FAMILY,
  lifted,
  nulls,
  R1,
  R2,
  RUNTIME_STATE,
  rowsOf,
  seeing,
  worked
} from "../support/views.js"

const aNote = expect.stringMatching(/\w+ \w+/)
const HOUSE_STYLE = ["environment", "house", "control", "cx"]

const inTier = (project, tier, columns = undefined) => rowsOf(project, "factor_effects", columns, { tier })

it("controlled: a variant against its control", async () => {
  expect(await inTier(reevalProject({ a: lifted() }), "controlled")).toEqual([
    [...HOUSE_STYLE, "controlled", R1, "a", 1, 1].concat(
      [4, 4, 0, 4, 1, 0.307, 1, 0, "effect"],
      [0.3462, "×0.35", 0.3462, 0.0286, 1, 1, "fewer"],
      [0.3462, 0.0286, "fewer", null, null]
    )
  ])
})

it("controlled: each harness against the first in the same sandbox", async () => {
  const cells = {
    [CONTROL]: control("ppff"),
    "cy/-/box": control("ppff", { model: "m2" }),
    "cz/-/box": control("ee", { harnessKind: "cursor" }),
    "cy/-/vm": control("p")
  }
  const rows = await inTier(
    reevalProject({ a: { cells } }),
    "controlled",
    "factor level baseline context points lo hi pass_verdict"
  )
  expect(rows.toSorted()).toEqual([
    ["harness", "cz", "cx", "control", null, null, null, "insufficient"],
    ["model", "cy", "cx", "control", 0, -0.495, 0.495, "noise"]
  ])
})

it("controlled: model against model in an imported run, which has no effort to compare", async () => {
  const tries = (model, letters) => [...letters].map((letter) => attemptOf(letter, { cell: `openai:${model}/-/-` }))
  const cells = ["old", "new"].map((model) => ({ key: `openai:${model}/-/-`, harnessKind: "openai", model }))
  const project = tempProject([
    runOf(1, { a: { cells, attempts: [...tries("old", "pppfffffff"), ...tries("new", "ppppppppff")] } })
  ])
  expect(await inTier(project, "controlled")).toEqual([
    ["model", "openai:new", "openai:old", "control", "controlled", R1, "a", 1, 1].concat(
      [8, 10, 3, 10, 0.5, 0.066, 0.74, 0, "effect"],
      [...nulls(4), 0, 0, ...nulls(6)]
    )
  ])
})

it("pooled: one eval's comparable runs merge their counts and samples", async () => {
  const project = reevalProject({ a: lifted() }, { a: lifted() }, { a: lifted(undefined, { parts: { image: "i" } }) })
  expect(await inTier(project, "pooled")).toEqual([
    [...HOUSE_STYLE, "pooled", null, "a", 1, 2].concat(
      [8, 8, 0, 8, 1, 0.541, 1, 0, "effect"],
      [0.3462, "×0.35", 0.3462, 0.0002, 1, 1, "fewer"],
      [0.3462, 0.0002, "fewer", null, null]
    )
  ])
})

it("pooled: evals are strata, except one that changed", async () => {
  const project = reevalProject(
    { a: lifted(), b: lifted([1, 2, 3, 4]), c: lifted([9, 11, 13, 15]), changed: lifted() },
    { changed: lifted(undefined, { parts: { image: "i" } }) }
  )
  expect(await inTier(project, "pooled")).toEqual([
    [...HOUSE_STYLE, "pooled", null, null, 3, null].concat(
      [12, 12, 0, 12, 1, 0.657, 1, 0, "effect"],
      [0.3462, "×0.35 / ×0.19 / ×0.92", null, 0.6857, 2, 2, "fewer"],
      [0.3462, 0.6857, "fewer", null, aNote]
    )
  ])
})

it.each([
  [
    "one says the opposite",
    [
      [3, 4, 5, 6],
      [3, 4, 5, 6],
      [21, 22, 23, 24]
    ],
    "noise"
  ],
  [
    "only half agree",
    [
      [3, 4, 5, 6],
      [9, 11, 13, 15]
    ],
    "noise"
  ],
  [
    "all are too small",
    [
      [3, 4],
      [3, 4]
    ],
    "insufficient"
  ]
])("pooled: strata show no effect on effort when %s", async (_, strata, verdict) => {
  const project = reevalProject(Object.fromEntries(strata.map((tools, at) => [`eval ${at}`, lifted(tools)])))
  expect(await inTier(project, "pooled", "effort_verdict consistent")).toEqual([[verdict, 0]])
})

it.each([
  ["lift", "effect"],
  ["insufficient", "insufficient"]
])("paired: a family's %s is copied as %s", async (verdict, passVerdict) => {
  const project = reevalProject()
  const families = [{ ...FAMILY, lifts: [{ ...FAMILY.lifts[0], verdict }] }]
  project.add(recordOf(1, { a: { ...lifted(), family: { id: "greets", case: 0 } } }, { families }))
  expect(await inTier(project, "paired")).toEqual([
    [...HOUSE_STYLE, "paired", R1, "greets", 8, 1].concat(
      [...nulls(4), 0.75, 0.25123, 0.89, 0, passVerdict],
      [0.5, null, 0.9, 0.01, null, null, "fewer"],
      [1.5, 0.02, "more", null, aNote]
    )
  ])
})

it.each([
  [{ image: "i" }, "image", "effect", null],
  [{ judge: "k" }, "judge", "effect", aNote],
  [{ sources: "t" }, "sources", "not_comparable", aNote],
  [{ image: "i", agentCli: "2" }, "confounded", "effect", aNote]
])("observed: a change of %j is put down to %s", async (parts, factor, verdict, note) => {
  const project = reevalProject(
    { a: worked("ffff", [10, 12, 14, 20]) },
    { a: { attempts: worked("pppp", [3, 4, 5, 6]), parts } }
  )
  expect(await inTier(project, "observed")).toEqual([
    [factor, R2, R1, `a # ${CELL}`, "observed", R2, "a", 1, 2].concat(
      [4, 4, 0, 4, 1, 0.307, 1, 0, verdict],
      [0.3462, "×0.35", 0.3462, 0.0286, 1, 1, "fewer"],
      [0.3462, 0.0286, "fewer", null, note]
    )
  ])
})

it("observed: runtime state is no factor", async () => {
  const run = (hash) => ({
    a: { attempts: [{ context: seeing({ [RUNTIME_STATE]: hash }) }], parts: { context: hash } }
  })
  const project = reevalProject(run("1"), run("2"))
  expect(await rowsOf(project, "drift", "noise")).toEqual([[1]])
  expect(await inTier(project, "observed")).toEqual([])
})

it("not_measured: names each factor that never varied, after the rows that have a run", async () => {
  const project = reevalProject({ a: lifted() })
  const row = (factor, level) => [factor, level, null, null, "not_measured", ...nulls(24), aNote]
  expect((await inTier(project, "not_measured")).toSorted()).toEqual([
    row("harness", "codex"),
    row("model", "codex:m1"),
    row("sandbox", "box")
  ])
  expect((await rowsOf(project, "factor_effects", "run_id")).flat()).toEqual([R1, null, null, null])
})

it("not_measured: looks at all of one suite's history, and at no other suite", async () => {
  const run = (n, suite, model) =>
    runOf(n, { a: { cells: [{ key: CELL, harnessKind: "openai", model }], attempts: "p" } }, { suite })
  const project = tempProject([run(1, "shop", "old"), run(2, "shop", "new"), run(3, "bank", null)])
  const levels = (factor) => rowsOf(project, "factor_effects", "suite level", { tier: "not_measured", factor })
  expect(await levels("model")).toEqual([["bank", "openai:-"]])
  expect((await levels("environment")).toSorted()).toEqual([
    ["bank", "-"],
    ["shop", "-"]
  ])
})
