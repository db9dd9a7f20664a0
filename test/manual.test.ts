import { cpSync, existsSync, readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import Ajv from "ajv/dist/2020.js"
import { globSync } from "tinyglobby"
import { describe, expect, it } from "vitest"
import { packageFile } from "../src/package-files.js"
import { validateDecision } from "../src/sdk/decision.js"
import { blocksIn, commandsIn, exampleProject, FENCE, unknownIn } from "./support/markdown.js"
import { tempFolder } from "./support/project.js"

const read = (path) => readFileSync(packageFile(path), "utf8")
const pages = globSync(["*.md", "docs/**/*.md"], { cwd: packageFile() }).sort()
const ajv = new Ajv({ strict: false })
for (const file of globSync("schema/*.json", { cwd: packageFile() }))
  ajv.addSchema(JSON.parse(read(file)), file.replace("schema/", ""))

const CONFIG_KEYS = Object.keys(JSON.parse(read("schema/config.schema.json")).properties)
const proseOf = (text) => text.replace(FENCE, "")
const anchorsOf = (text) =>
  [...proseOf(text).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-")
  )

const needsServer = (args) =>
  ["mcp", "serve"].includes(args[0]) ||
  (args.includes("--url") && args[0] !== "connect") ||
  args.includes("--database-url")
const isFileName = (arg) => /^[\w./*-]+(?:\.(?:jsonl?|xml|eval)|\/)$/.test(arg)

describe.each(pages)("%s", (page) => {
  const text = read(page)
  const commands = commandsIn(text)
  const runnable = commands.filter(({ args }) => !needsServer(args))
  const queries = blocksIn(text, "sql")

  it("links only to files and headings that exist", () => {
    const links = proseOf(text)
      .replace(/`[^`\n]*`/g, "")
      .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)
    const broken = [...links].filter(([, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page
      return !existsSync(packageFile(target)) || (anchor && !anchorsOf(read(target)).includes(anchor))
    })
    expect(broken.map(([link]) => link)).toEqual([])
  })

  it.runIf(commands.length > 0)("names real commands and flags", () =>
    expect(commands.flatMap(({ args }) => unknownIn(args))).toEqual([])
  )

  it.runIf(runnable.length > 0)("has commands that run on the example project", async () => {
    const { root, cli, write } = await exampleProject({ imported: runnable[0]?.args[0] !== "import" })
    cpSync(join(root, "results"), root, { recursive: true })
    cpSync(join(root, "after.json"), join(root, "results.json"))
    for (const [, , file, body] of text.matchAll(FENCE)) if (isFileName(file)) write(file, body)
    const env = { HOME: tempFolder(), EVALWITNESS_DATA: tempFolder() }
    for (const { args } of runnable) {
      const needsUsersFile = args.some((arg) => isFileName(arg) && !existsSync(join(root, arg)))
      if (needsUsersFile) continue
      const { status, stderr } = await cli(args, { env })
      // The example's latest run is a regression.
      expect(status, `${args.join(" ")}\n${stderr}`).toBeOneOf(args[0] === "gate" ? [0, 1] : [0])
    }
  })

  it.runIf(queries.length > 0)("has queries that find rows in the example project", async () => {
    const { call } = await exampleProject({ imported: true })
    for (const sql of queries) expect((await call("query", { sql })).rows, sql).not.toEqual([])
  })

  it.runIf(blocksIn(text, "json").length > 0)("has JSON that parses, and fits its schema", () => {
    for (const example of blocksIn(text, "json").map((block) => JSON.parse(block))) {
      const fits = (schema) => expect(ajv.validate(schema, example), ajv.errorsText()).toBe(true)
      if (CONFIG_KEYS.some((key) => key in example)) fits("config.schema.json")
      if ("evals" in example) fits("run.schema.json")
      if ("evidenceSummary" in example) expect(validateDecision(example)).toMatchObject({ valid: true, findings: [] })
    }
  })
})

it("tells a call that exists from one that doesn't", () => {
  const typed = "A=1 npx evalwitness gate --json > a; evalwitness gate --jsn && evalwitness admin orgs  # evalwitness x"
  const calls = commandsIn(`\`\`\`sh\n${typed}\n\`\`\``)
  expect(calls.map(({ args }) => unknownIn(args))).toEqual([[], ["--jsn"], ["orgs"]])
})

it("has every variable that the code or the manual names on the configuration page", () => {
  const namesIn = (text) => text.match(/EVALWITNESS_[A-Z_]+/g) ?? []
  const named = [...globSync("src/**/*.ts", { cwd: packageFile() }), ...pages].flatMap((file) => namesIn(read(file)))
  expect(new Set(named)).toEqual(new Set(namesIn(read("docs/configuration.md"))))
})
