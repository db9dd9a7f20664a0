// What evalwitness is measured against: an MCP server with 25 tools, built as the SDK's documentation shows.
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server"
import { serveStdio } from "@modelcontextprotocol/server/stdio"
import { z } from "zod"

const schemas = () =>
  Array.from({ length: 25 }, () =>
    z.object({ run: z.string().optional(), filter: z.string().optional(), limit: z.number().int().min(1).optional() })
  )

function plainServer(inputs = schemas()) {
  const server = new McpServer({ name: "plain", version: "1" })
  for (const [at, inputSchema] of inputs.entries()) {
    server.registerTool(`tool_${at}`, { description: "Repeats its input.", inputSchema }, (input) => ({
      content: [{ type: "text", text: JSON.stringify(input) }]
    }))
  }
  return server
}

// With no arguments it serves stdio. With a port, HTTP, where every request gets a new server.
const [port, built] = process.argv.slice(2)
if (port) {
  const [{ createServer }, { toNodeHandler }] = await Promise.all([
    import("node:http"),
    import("@modelcontextprotocol/node")
  ])
  const shared = built === "once" ? schemas() : undefined
  const handler = toNodeHandler(createMcpHandler(() => plainServer(shared)))
  createServer(handler).listen(Number(port), "127.0.0.1", () => console.log("listening"))
} else {
  serveStdio(() => plainServer())
}
