#!/usr/bin/env node
import { readFileSync } from "node:fs"
import { createRequire } from "node:module"
import { Script } from "node:vm"

/**
 * The binary: it runs the bundled program with the code that V8 compiled for it during the build, which halves the
 * time to start. Another version of Node ignores that code and compiles its own.
 */

const beside = (name: string): Buffer => readFileSync(new URL(name, import.meta.url))

export const program = new Script(beside("program.js").toString(), {
  filename: "evalwitness",
  cachedData: beside("program.cache")
})

program.runInThisContext()(createRequire(import.meta.url), import.meta.url)
