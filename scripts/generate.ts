/** Writes generated/ and the reference pages from schema/ and the views. With --check, fails instead if anything there is stale. */
import { execFileSync } from "node:child_process"
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { createRequire } from "node:module"
import { globSync } from "tinyglobby"
import {
  type Definitions,
  documentDefinitions,
  schemaModule,
  toolDefinitions,
  toolFiles,
  toolTable,
  vocabulary
} from "./generator/modules.js"
import { viewsPage } from "./generator/view-docs.js"
import { viewTools } from "./generator/view-tools.js"

const documents: Record<string, Definitions> = Object.fromEntries(
  readdirSync("schema")
    .filter((file) => file.endsWith(".schema.json"))
    .map((file) => file.replace(".schema.json", ""))
    .map((name) => [name, documentDefinitions(name)])
)
const servers = readdirSync("schema/tools").map((server) => {
  const tools = toolFiles(server)
  return { module: `${server}-tools`, tools: [...tools, ...viewTools(tools)] }
})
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
  defaults: `export const defaultLimits = ${defaultsOf("LimitSettings")}\n\nexport const defaultPolicy = ${defaultsOf("PolicySettings")}`
}
for (const [name, definitions] of Object.entries(modules)) sources[name] = schemaModule(definitions, modules)
for (const { module, tools } of servers)
  sources[module] += `\n${toolTable(tools, new Map([...everything, ...toolDefinitions(tools)]))}`

for (const name of ["keywords", "decision"])
  sources[`effect-schema/${name}`] = sources[name]?.replaceAll('from "effect/', 'from "@effect/schema/') ?? ""

const biome = createRequire(import.meta.url).resolve("@biomejs/biome/bin/biome")
const files = new Map(
  Object.entries(sources).map(([name, source]) => [
    `generated/${name}.ts`,
    execFileSync(process.execPath, [biome, "format", "--stdin-file-path", `${name}.ts`], {
      input: `// Written by \`npm run generate\`. Edit schema/ or scripts/generator/ instead.\n${source}`,
      encoding: "utf8"
    })
  ])
)

const pages = { views: viewsPage() }
for (const [name, page] of Object.entries(pages))
  files.set(`docs/${name}.md`, `${page}\n\n<!-- Written by \`npm run generate\`. -->\n`)

// A Skill is copied out of the package alone, so it can't point to schema/.
files.set("skills/evaluate-ai-change/decision.schema.json", readFileSync("schema/decision.schema.json", "utf8"))

const leftOver = globSync("generated/**").filter((path) => !files.has(path))
const outdated = [...files].filter(([path, text]) => !existsSync(path) || readFileSync(path, "utf8") !== text)

if (!process.argv.includes("--check")) {
  for (const path of leftOver) rmSync(path)
  for (const [path, text] of outdated) writeFileSync(path, text)
} else if (leftOver.length + outdated.length > 0) {
  console.error(`Stale: ${[...leftOver, ...outdated.map(([path]) => path)].join(", ")}. Run \`npm run generate\`.`)
  process.exit(1)
}
