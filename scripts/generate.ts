/** Writes generated/ from schema/. With --check, fails instead if anything there is stale. */
import { execFileSync } from "node:child_process"
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { createRequire } from "node:module"
import {
  type Definitions,
  documentDefinitions,
  schemaModule,
  toolDefinitions,
  toolFiles,
  toolTable,
  vocabulary
} from "./generator/modules.js"

const documents: Record<string, Definitions> = Object.fromEntries(
  readdirSync("schema")
    .filter((file) => file.endsWith(".schema.json"))
    .map((file) => file.replace(".schema.json", ""))
    .map((name) => [name, documentDefinitions(name)])
)
const servers = readdirSync("schema/tools").map((server) => ({ module: `${server}-tools`, tools: toolFiles(server) }))
const modules = {
  ...documents,
  ...Object.fromEntries(servers.map(({ module, tools }) => [module, toolDefinitions(tools)]))
}
const everything: Definitions = new Map(Object.values(modules).flatMap((definitions) => [...definitions]))

const defaultsOf = (name: string): string =>
  JSON.stringify(
    Object.fromEntries(
      Object.entries(everything.get(name)?.properties ?? {}).map(([key, value]) => [key, value.default])
    )
  )

const sources: Record<string, string> = {
  keywords: readFileSync("scripts/generator/keywords.ts", "utf8"),
  vocabulary: `export const vocabulary: ReadonlySet<string> = new Set(${JSON.stringify(vocabulary(everything))})`,
  defaults: `export const defaultLimits = ${defaultsOf("LimitSettings")}`
}
for (const [name, definitions] of Object.entries(modules)) sources[name] = schemaModule(definitions, modules)
for (const { module, tools } of servers)
  sources[module] += `\n${toolTable(tools, new Map([...everything, ...toolDefinitions(tools)]))}`

const biome = createRequire(import.meta.url).resolve("@biomejs/biome/bin/biome")
const files = new Map(
  Object.entries(sources).map(([name, source]) => [
    `${name}.ts`,
    execFileSync(process.execPath, [biome, "format", "--stdin-file-path", `${name}.ts`], {
      input: `// Written by \`npm run generate\`. Edit schema/ or scripts/generator/ instead.\n${source}`,
      encoding: "utf8"
    })
  ])
)

if (process.argv.includes("--check")) {
  const onDisk = (name: string) => (existsSync(`generated/${name}`) ? readFileSync(`generated/${name}`, "utf8") : null)
  const stale = [...new Set([...files.keys(), ...readdirSync("generated")])].filter(
    (name) => onDisk(name) !== files.get(name)
  )
  if (stale.length > 0) {
    console.error(`Stale in generated/: ${stale.join(", ")}. Run \`npm run generate\`.`)
    process.exit(1)
  }
} else {
  rmSync("generated", { recursive: true, force: true })
  mkdirSync("generated")
  for (const [name, text] of files) writeFileSync(`generated/${name}`, text)
}
