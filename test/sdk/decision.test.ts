import { runInNewContext } from "node:vm"
import { build } from "esbuild"
import { expect, it } from "vitest"
import { consumerIn } from "../support/consumer.js"
import { tempFolder } from "../support/project.js"

it("validates a decision in a browser, with no SQLite, server or Node module", async () => {
  const root = tempFolder()
  consumerIn(root)
  const { outputFiles, metafile } = await build({
    stdin: { contents: `export * from "evalwitness/decision"`, resolveDir: root },
    bundle: true,
    platform: "browser",
    globalName: "sdk",
    metafile: true,
    write: false
  })
  const loaded = Object.keys(metafile.inputs)
  expect(loaded.filter((path) => /sqlite|modelcontextprotocol|@effect\/|src\/(sql|servers)\//.test(path))).toEqual([])

  // A new context has none of Node's globals, such as process, Buffer and require.
  const { validateDecision } = runInNewContext(`${outputFiles[0].text}; sdk`, { TextEncoder, TextDecoder, URL })
  const unmeasured = { status: "not_measured", reason: "No run yet." }
  const dimensions = ["quality", "protectedSlices", "reliability", "latency", "cost"]
  const issuesWith = (releaseDecision) =>
    validateDecision(
      JSON.stringify({
        invokeEvalGate: true,
        classification: "regression",
        releaseDecision,
        actions: ["inspect_case_evidence"],
        evidenceSummary: Object.fromEntries(dimensions.map((name) => [name, unmeasured]))
      })
    ).issues.map(({ path }) => path)
  expect([issuesWith("block"), issuesWith("promote")]).toEqual([[], ["/releaseDecision"]])
})
