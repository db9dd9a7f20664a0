import { Worker } from "node:worker_threads"
import { answer, disconnect } from "./answer.js"
import type { Request } from "./protocol.js"
import type { Watch } from "./watchdog.js"

/** The query process. Between queries, only the channel to its parent keeps it alive. */

const RELEASE_MS = 2000

const watch: Watch = { parent: Number(process.argv[2]), ceiling: new BigInt64Array(new SharedArrayBuffer(8)) }

function setCeiling(bytes: number): void {
  Atomics.store(watch.ceiling, 0, BigInt(bytes))
  Atomics.notify(watch.ceiling, 0)
}

// Windows can't delete a file that is open, so an idle process would keep a damaged index from being rebuilt.
const release = setTimeout(disconnect, RELEASE_MS).unref()

process.on("message", (request: Request) => {
  setCeiling(process.memoryUsage.rss() + request.sqlMaxMemoryBytes)
  const reply = answer(request)
  setCeiling(0)
  release.refresh()
  process.send?.(reply)
})

new Worker(new URL("query-watchdog.js", import.meta.url), { workerData: watch })
  .once("online", () => process.send?.("ready"))
  .unref()
