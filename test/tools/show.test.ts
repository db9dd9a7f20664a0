import { expect, it } from "vitest"
import { bytesOf, HISTORY, many, recordOf, reevalProject, SCRATCH } from "../support/reeval.js"
import { runId } from "../support/runs.js"

it("gives the whole record with its unknown fields, as a tool and as a resource", async () => {
  const { add, call, use } = reevalProject()
  const record = recordOf(1, { a: [{ outcome: "canceled", retries: 2 }] }, { spans: [{ name: "setup" }] })
  add(record)
  const shown = await call("show")
  expect(shown).toMatchObject(record)
  const { text } = await use((registry) => registry.readResource(`reeval://runs/${runId(1)}`))
  expect(JSON.parse(text)).toEqual(shown)
})

it("lists resources newest first, and reads them only by a whole id", async () => {
  const { add, use } = reevalProject({ a: "p" })
  add(recordOf(2, { a: "p" }), SCRATCH)
  expect((await use((registry) => registry.listResources)).map(({ title }) => title)).toEqual([
    `${runId(2)} (scratch)`,
    `${runId(1)} (recorded)`
  ])
  await expect(use((registry) => registry.readResource("reeval://runs/latest"))).rejects.toMatchObject({
    _tag: "NotFound"
  })
})

it("cuts a long record at an eval, and the next page goes on from there", async () => {
  const { call } = reevalProject(many(100, "p"))
  const first = await call("show")
  const offset = first.evals.length
  expect(bytesOf(first)).toBeLessThanOrEqual(40_000)
  expect(first.cut).toContain(`offset ${offset}`)
  const rest = await call("show", { offset, limit: 100 })
  expect([...first.evals, ...rest.evals].map(({ id }) => id)).toEqual(Object.keys(many(100)))
  expect((await call("show", { filter: "EVAL 42" })).evals).toMatchObject([{ id: "eval 42" }])
})

it("renders Markdown, unless the run has its own summary", async () => {
  const { call, write } = reevalProject({
    greets: [{ error: { kind: "timeout", message: "Too slow" }, turns: [{ text: "Bye" }] }]
  })
  expect((await call("show", { format: "md" })).markdown).toMatch(
    new RegExp(`^# Run ${runId(1)}.*1 failed.*greets.*Too slow.*Bye`, "s")
  )
  write(`${HISTORY}/${runId(1)}/summary.md`, "\uFEFF# Stored\r\n\r\n")
  expect(await call("show", { format: "md" })).toEqual({ runId: runId(1), markdown: "# Stored" })
})

it("lists a run's analyses newest first, saved before cached", async () => {
  const { call, write } = reevalProject({ a: "p" })
  expect((await call("analysis")).entries).toEqual([])
  const doc = (day, more) => ({
    kind: "reeval-analysis",
    schemaVersion: 1,
    anchor: runId(1),
    createdAt: `2026-01-0${day}T00:00:00Z`,
    analysis: { tldr: "Fine" },
    ...more
  })
  write(`${HISTORY}/${runId(1)}/analysis/saved.json`, doc(1))
  write(`${HISTORY}/${runId(1)}/analysis/damaged.json`, "{")
  const cached = {
    tie: doc(1),
    newer: doc(2),
    elsewhere: doc(3, { anchor: runId(9) }),
    foreign: doc(3, { kind: "notes" })
  }
  for (const [name, content] of Object.entries(cached)) write(`.reeval/analysis/${name}.json`, content)
  expect((await call("analysis")).entries).toEqual([
    { file: ".reeval/analysis/newer.json", source: "cached", doc: doc(2) },
    { file: "analysis/saved.json", source: "saved", doc: doc(1) },
    { file: ".reeval/analysis/tie.json", source: "cached", doc: doc(1) }
  ])
})
