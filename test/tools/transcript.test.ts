import { renameSync, rmSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { bytesOf, CELL, HISTORY, reevalProject, transcriptOf } from "../support/reeval.js"
import { runId } from "../support/runs.js"

const attempt = `${CELL}#1`
const FOLDER = `${HISTORY}/${runId(1)}`
const LINES = [{ type: "prompt", turn: 0, text: "Go" }, { type: "later-kind", more: [1] }, { type: "turn-end" }]
const KEPT = transcriptOf(LINES, "t.jsonl")

const projectWith = (transcript, id = "a") => reevalProject({ [id]: [{ files: { transcript } }] })

it("pages through the lines that parse", async () => {
  const { call } = projectWith(transcriptOf(["", "{", ...LINES]))
  expect(await call("transcript", { attempt })).toMatchObject({
    attempt: `a # ${attempt}`,
    total: 3,
    offset: 0,
    lines: LINES
  })
  expect((await call("transcript", { attempt, offset: 1, limit: 1 })).lines).toEqual([LINES[1]])
  expect((await call("transcript", { attempt, offset: 9 })).lines).toEqual([])
})

it("gives a uri that can be read, whatever the eval is named", async () => {
  const { call, use } = projectWith(KEPT, "a/b › 100% #1?")
  const { uri } = await call("transcript", { attempt })
  expect(await use((registry) => registry.readResource(uri))).toMatchObject({
    mimeType: "application/jsonl",
    text: KEPT.text.trimEnd()
  })
})

it.each([
  ["many lines", Array(100).fill("word ".repeat(200))],
  ["one huge line", ["word ".repeat(30_000), "next"]]
])("caps a page of %s, and says where to go on", async (_, texts) => {
  const result = await projectWith(transcriptOf(texts.map((text) => ({ type: "text", text })))).call("transcript", {
    attempt
  })
  expect(bytesOf(result)).toBeLessThanOrEqual(40_000)
  expect(result.cut).toContain(`offset ${result.lines.length}`)
})

it.each([
  ["edited", KEPT.text.replace("Go", "Stop"), [expect.stringMatching(/t\.jsonl.*hash/)]],
  ["checked out with CRLF", KEPT.text.replaceAll("\n", "\r\n"), undefined]
])("tells whether a file that was %s still matches its hash", async (_, text, warnings) => {
  const { call, write } = projectWith(KEPT)
  write(`${FOLDER}/t.jsonl`, text)
  const result = await call("transcript", { attempt })
  expect([result.total, result.warnings]).toEqual([3, warnings])
})

const moveAndLink = (from, to) => (root) => {
  renameSync(join(root, from), join(root, to))
  symlinkSync(join(root, to), join(root, from))
}

it.each([
  ["was not kept", undefined, () => {}],
  ["is missing", KEPT, (root) => rmSync(join(root, FOLDER), { recursive: true })],
  ["has a path that climbs out", transcriptOf(LINES, "../outside.jsonl"), () => {}],
  ["links out of the run's folder", KEPT, moveAndLink(`${FOLDER}/t.jsonl`, `${FOLDER}-outside`)],
  ["is in a linked subfolder", transcriptOf(LINES, "a/t.jsonl"), moveAndLink(`${FOLDER}/a`, "outside")],
  ["is in a run folder that is a link", KEPT, moveAndLink(FOLDER, "outside")]
])("reads no transcript that %s", async (_, transcript, change) => {
  const { call, root } = projectWith(transcript)
  change(root)
  await expect(call("transcript", { attempt })).rejects.toMatchObject({
    _tag: "NotFound",
    message: expect.stringContaining("not kept")
  })
  expect((await call("failures")).attempts[0].transcript).toBeNull()
})

it.each([
  [`${FOLDER}/t.jsonl`, `${FOLDER}/moved.jsonl`],
  [HISTORY, "shared-history"]
])("follows a link from %s, which keeps the file in its run's folder", async (from, to) => {
  const { call, root } = projectWith(KEPT)
  moveAndLink(from, to)(root)
  expect((await call("transcript", { attempt })).lines).toEqual(LINES)
})
