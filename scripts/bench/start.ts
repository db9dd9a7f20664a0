import { BINARY, launch } from "../support/binary.js"
import { inTurns, residentMiB, scratchFolder, timed } from "./measure.js"
import { figure } from "./report.js"

const HELLO = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "bench", version: "1" } }

const OPENING = [
  { id: 1, method: "initialize", params: HELLO },
  { method: "notifications/initialized" },
  { id: 2, method: "tools/list" }
].map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`)

/** From the spawn to the tool list, on stdio. */
export async function toToolList(command: ReadonlyArray<string>): Promise<{ ms: number; idleMiB: number }> {
  const server = launch(command)
  const ms = await timed(() => {
    server.child.stdin.write(OPENING.join(""))
    return server.printed(/"id":2\b/)
  })
  const idleMiB = residentMiB(server.child.pid)
  await server.stop()
  return { ms, idleMiB }
}

export async function measureStart(history: string, project: string): Promise<void> {
  const command = [BINARY, "mcp", "--project", project]
  const { ours, plain } = await inTurns(11, {
    ours: async () => (await toToolList(command)).ms,
    plain: async () => (await toToolList(["scripts/bench/plain-server.mjs"])).ms
  })
  const detail = `${ours.toFixed(0)} ms beside ${plain.toFixed(0)} ms`
  figure(`Start to the tool list, ${history}, beside a plain SDK server`, ours / plain, "×", { atMost: 1.25 }, detail)
  figure(`Idle memory, ${history}`, (await toToolList(command)).idleMiB, " MiB", { atMost: 120 })
}

export const run = (): Promise<void> => measureStart("no runs", scratchFolder())
