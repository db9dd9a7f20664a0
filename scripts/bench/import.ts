import { readFileSync, rmSync } from "node:fs"
import { importInto, writeRun } from "./history.js"
import { inTurns, scratchFolder, timed } from "./measure.js"
import { figure } from "./report.js"

const RUNS = 50

export async function run(): Promise<void> {
  const folder = scratchFolder()
  const files = Array.from({ length: RUNS }, (_, number) => writeRun(folder, number, 1000))
  const { ours, parse } = await inTurns(3, {
    parse: () => timed(() => files.forEach((file) => JSON.parse(readFileSync(file, "utf8")))),
    ours: async () => {
      const project = scratchFolder()
      return timed(() => importInto(project, files)).finally(() => rmSync(project, { recursive: true }))
    }
  })
  const detail = `${ours.toFixed(0)} ms beside ${parse.toFixed(0)} ms`
  figure(`Import and index ${RUNS} runs of 1,000, beside JSON.parse`, ours / parse, "×", { atMost: 8 }, detail)
}
