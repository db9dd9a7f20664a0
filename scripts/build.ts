/** Builds the binary into dist/bin, the library into dist/lib, the Apps into dist/apps, and the catalog of documentation pages. */
import { spawn } from "node:child_process"
import { once } from "node:events"
import { rmSync, writeFileSync } from "node:fs"
import { build } from "esbuild"
import { PAGES_FILE } from "../src/tools/docs/pages.js"
import { buildApps } from "./support/build-apps.js"
import { readPages } from "./support/read-pages.js"

rmSync("dist", { recursive: true, force: true })

// The library is not bundled, so that it shares the program's own copy of Effect.
const library = once(spawn("tsc --project tsconfig.lib.json", { shell: true, stdio: "inherit" }), "close")

// One file loads several times faster than Effect's thousand modules.
await build({
  entryPoints: {
    evalwitness: "src/cli/main.ts",
    "query-process": "src/sql/query/main.ts",
    "query-watchdog": "src/sql/query/watchdog.ts"
  },
  outdir: "dist/bin",
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  // oidc-provider reads its own classes' names, which minifying would change.
  external: ["better-sqlite3", "oidc-provider"],
  // Bundled CommonJS still calls require for Node's own modules.
  banner: { js: 'import{createRequire as makeRequire}from"node:module";const require=makeRequire(import.meta.url);' },
  logLevel: "warning"
})

writeFileSync(PAGES_FILE, JSON.stringify(readPages(".")))

await buildApps()

const [status] = await library
process.exitCode = status ?? 1
