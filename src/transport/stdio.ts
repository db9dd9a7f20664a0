import { serveStdio } from "@modelcontextprotocol/server/stdio"
import * as Effect from "effect/Effect"
import { OWNER } from "../auth/Caller.js"
import { Registry } from "../registry/Registry.js"
import { mcpServer } from "./mcp-server.js"

const stdinClosed: Effect.Effect<void> = Effect.async((resume) => {
  process.stdin.once("end", () => resume(Effect.void)).once("close", () => resume(Effect.void))
})

/** Serves the registry until the client closes our stdin. Whoever started the process may read the project. */
export const overStdio: Effect.Effect<void, never, Registry> = Effect.gen(function* () {
  const registry = yield* Registry
  const runtime = yield* Effect.runtime<never>()
  yield* Effect.acquireUseRelease(
    Effect.sync(() => serveStdio(() => mcpServer(registry, runtime, { caller: OWNER }))),
    () => stdinClosed,
    (handle) => Effect.promise(() => handle.close())
  )
})
