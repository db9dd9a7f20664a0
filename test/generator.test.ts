import { readdirSync, readFileSync } from "node:fs"
import { basename } from "node:path"
import { Ajv2020 } from "ajv/dist/2020.js"
import { Either } from "effect"
import { expect, it } from "vitest"
import { declarations } from "../scripts/generator/emit.js"
import { seeded } from "../scripts/support/random.js"
import { check } from "../src/domain/schema-issues.js"

const urlOf = (path) => new URL(path, "file:///schema/").href
const paths = readdirSync("schema", { recursive: true }).filter((path) => path.endsWith(".json"))
const files = new Map(paths.map((path) => [urlOf(path), JSON.parse(readFileSync(`schema/${path}`, "utf8"))]))

const ajv = new Ajv2020({ strict: false, inlineRefs: false, code: { optimize: false } })
for (const [url, schema] of files) ajv.addSchema(schema, url)

/** Each schema that data is held to: its name, its address, and how to load what was generated from it. */
const subjects = [...files].flatMap(([url, { title }]) => {
  const [, server, tool] = /\/tools\/([^/]+)\/(.+)\.json$/.exec(url) ?? []
  const module = () => import(`../generated/${tool ? `${server}-tools` : basename(url, ".schema.json")}.ts`)
  if (!tool) return title ? [[title, url, async () => (await module())[title]]] : []
  return ["input", "output"].map((side) => [
    `the ${side} of ${server} ${tool}`,
    `${url}#/properties/${side}`,
    async () => (await module()).contracts[tool][side]
  ])
})

const ASCII = Array.from({ length: 95 }, (_, at) => String.fromCharCode(32 + at))

/** A string for a pattern made of classes, counts and plain groups. */
function matching(pattern, { pick }) {
  return pattern
    .replace(/\((?:\?:)?([^()]*)\)[?*+]?/g, (_, choices) => pick(choices.split("|")))
    .replace(/^\^|\$$/g, "")
    .replace(/(\[[^\]]*\]|\\.|.)(?:\{(\d+)(?:,\d*)?\}|[+*?])?/g, (_, atom, count = 1) => {
      const allowed = new RegExp(atom, "u")
      return pick(ASCII.filter((character) => allowed.test(character))).repeat(count)
    })
}

/** A value for the schema at this address. Each place in it is added to `places`, with the schema that holds there. */
function sample(schema, base, random, places, put) {
  const { chance, int, pick } = random
  if (schema.$ref) {
    const [file, pointer = ""] = new URL(schema.$ref, base).href.split("#")
    const target = pointer
      .split("/")
      .slice(1)
      .reduce((parent, step) => parent[step], files.get(file))
    return sample(target, file, random, places, put)
  }
  if (schema.anyOf) return sample(pick(schema.anyOf), base, random, places, put)
  const fill = (container, children) => {
    for (const [key, child] of children)
      sample(child, base, random, places, (value) => {
        if (value === undefined && !Array.isArray(container)) delete container[key]
        else container[key] = value ?? null
      })
    return container
  }
  const { properties = {}, required = [], additionalProperties: others, minimum, maximum, minItems = 0 } = schema
  const number = () => pick([minimum ?? maximum ?? -1, maximum ?? minimum ?? 2])
  const makers = {
    object: () =>
      fill(
        {},
        others ? [["any", others]] : Object.entries(properties).filter(([key]) => required.includes(key) || chance(0.5))
      ),
    array: () =>
      fill(
        [],
        Array.from({ length: minItems + int(0, 1) }, (_, at) => [at, schema.items])
      ),
    string: () => (schema.pattern ? matching(schema.pattern, random) : "a".repeat(schema.minLength ?? 1)),
    number,
    integer: number,
    boolean: () => chance(0.5),
    null: () => null
  }
  const value = schema.const ?? (schema.enum ? pick(schema.enum) : makers[pick([schema.type ?? "null"].flat())]())
  places.push({ schema, value, put })
  put(value)
  return value
}

/** Values at and just past each of a place's limits, and of every other type. */
function mutationsOf({ schema, value }) {
  const around = (limits) =>
    limits.filter((limit) => limit !== undefined).flatMap((limit) => [limit - 1, limit, limit + 1])
  const near = [
    ...around([schema.minimum, schema.maximum]),
    ...around([schema.minLength, schema.maxLength]).map((length) => "📦".repeat(Math.max(0, length))),
    ...(typeof value === "string" ? [`${value}\n`, value.toUpperCase()] : []),
    ...(Array.isArray(value) ? [[...value, ...value], value.slice(1)] : []),
    ...(value?.constructor === Object
      ? [
          { ...value, surplus: 1 },
          { ...value, constructor: 1 }
        ]
      : [])
  ]
  return [near, [undefined, null, true, 0.5, -1, "", "a", [], [1], {}]].filter((values) => values.length > 0)
}

it.each(subjects)("agrees with Ajv on %s", async (_, url, load) => {
  const [generated, validate] = [await load(), ajv.getSchema(url)]
  const verdicts = new Set()
  for (let seed = 0; seed < 40; seed++) {
    const [random, places] = [seeded(seed), []]
    let whole = null
    sample({ $ref: url }, url, random, places, (value) => {
      whole = value ?? null
    })
    const compare = () => {
      const expected = validate(whole)
      verdicts.add(expected)
      if (Either.isRight(check(generated, whole, "first")) !== expected)
        expect.fail(`Ajv ${expected ? "accepts" : "refuses"} ${JSON.stringify(whole)}`)
    }
    compare()
    for (let round = 0; round < 8; round++) {
      const place = random.pick(places)
      place.put(random.pick(random.pick(mutationsOf(place))))
      compare()
      place.put(place.value)
    }
  }
  expect(verdicts).toEqual(new Set([true, false]))
})

it.each([
  ["an unknown keyword", { type: "string", format: "date" }, /keyword "format"/],
  ["a nested unknown keyword", { type: "array", items: { anyOf: [{ not: {} }] } }, /items\/0: .*keyword "not"/],
  ["a keyword of another type", { type: "string", minimum: 1 }, /keyword "minimum"/],
  ["a constraint beside a reference", { $ref: "#/$defs/Other", minLength: 1 }, /keyword "minLength"/],
  ["an unknown type", { type: "date" }, /unknown type "date"/],
  ["an undeclared required key", { type: "object", required: ["id"] }, /required "id"/],
  ["a forbidden property", { type: "object", properties: { id: false } }, /id: the schema `false`/],
  ["a keyword under a name used twice", { type: "object", $defs: { id: { not: {} } }, properties: { id: {} } }, /"not"/]
])("fails on %s, which it would otherwise drop", (_, schema, problem) =>
  expect(() => declarations(new Map([["Example", schema]]))).toThrow(problem)
)
