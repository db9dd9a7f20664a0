/** Bundles the binary. One file loads several times faster than Effect's thousand modules. */
import { rmSync } from "node:fs"
import { build } from "esbuild"

rmSync("dist", { recursive: true, force: true })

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
  external: ["better-sqlite3"],
  // Bundled CommonJS still calls require for Node's own modules.
  banner: { js: 'import{createRequire as makeRequire}from"node:module";const require=makeRequire(import.meta.url);' },
  logLevel: "warning"
})
