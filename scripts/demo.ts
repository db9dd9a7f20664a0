/** `npm start`: shows why the example's latest run failed, then serves the example. Further arguments go to `mcp`. */
import { spawn, spawnSync } from "node:child_process"

const PROJECT = "examples/shop-assistant"

function command(...args: ReadonlyArray<string>): Array<string> {
  console.log(`\n$ evalwitness ${args.join(" ")}\n`)
  return ["dist/bin/evalwitness.js", ...args, "--project", PROJECT]
}

console.log(`A made-up example from ${PROJECT}: a shop assistant, before and after a change to its prompt.`)
for (const args of [["import", `${PROJECT}/results`], ["failures"]]) {
  const { status } = spawnSync(process.execPath, command(...args), { stdio: "inherit" })
  if (status !== 0) process.exit(status ?? 1)
}

const server = spawn(process.execPath, command("mcp", "--http", ...process.argv.slice(2)), { stdio: "inherit" })
for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => server.kill(signal))
server.on("exit", (code) => process.exit(code ?? 0))
