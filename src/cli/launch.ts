#!/usr/bin/env node
import { existsSync, readFileSync } from "node:fs"
import { createRequire } from "node:module"
import { Script } from "node:vm"
import { CODE_CACHE } from "./code-cache.js"

/** The binary: it runs the bundled program with the code that V8 compiled for it in the build, which halves the start. */

const cache = new URL(CODE_CACHE, import.meta.url)

export const program = new Script(readFileSync(new URL("program.js", import.meta.url), "utf8"), {
  filename: "evalwitness",
  cachedData: existsSync(cache) ? readFileSync(cache) : undefined
})

program.runInThisContext()(createRequire(import.meta.url), import.meta.url)
