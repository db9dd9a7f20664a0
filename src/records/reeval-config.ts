import { existsSync } from "node:fs"
import { basename, join, posix } from "node:path"
import { asArray, asObject, asText } from "../domain/loose-json.js"
import { readText } from "./files.js"

/** Finds reeval's history folder from its config, which is read as text and never run. */

const SCRIPTS = ["ts", "mts", "cts", "js", "mjs", "cjs"].map((extension) => `reeval.config.${extension}`)
const YAML_FILES = ["reeval.yaml", "reeval.yml"]

export const DEFAULT_HISTORY = "evals/.history"

/** At most one script, since the first wins; more than one name means that reeval itself would refuse. */
export function reevalConfigsIn(folder: string): Array<string> {
  const existing = (names: ReadonlyArray<string>) => names.map((name) => join(folder, name)).filter(existsSync)
  return [...existing(SCRIPTS).slice(0, 1), ...existing(YAML_FILES)]
}

/** Undefined where a key is absent, and null where it is there but not a literal. */
interface Keys {
  readonly dir: string | null | undefined
  readonly include: ReadonlyArray<string> | null | undefined
}

const STRING = String.raw`"[^"\n]*"|'[^'\n]*'|\x60[^\x60$]*\x60`

function scriptKeys(script: string): Keys {
  const text = script.replace(new RegExp(String.raw`(${STRING})|//.*|/\*[^]*?\*/`, "g"), "$1")
  const literals = (source: string): Array<string> =>
    (source.match(new RegExp(STRING, "g")) ?? []).map((quoted) => quoted.slice(1, -1))
  const literalAt = (key: string, shape: string, source: string): string | null | undefined => {
    const name = String.raw`[{,]\s*["']?${key}["']?\s*`
    if (!new RegExp(`${name}[:,}]`).test(source)) return undefined
    return new RegExp(String.raw`${name}:\s*(${shape})\s*(?:as const\s*)?[,}]`).exec(source)?.[1] ?? null
  }
  const history = literalAt("history", String.raw`\{(?:[^{}]|\{[^{}]*\})*\}`, text)
  const dir = history && literalAt("dir", STRING, history)
  const include = literalAt("include", String.raw`${STRING}|\[(?:${STRING}|[\s,])*\]`, text)
  return { dir: dir && literals(dir)[0], include: typeof include === "string" ? literals(include) : include }
}

async function yamlKeys(text: string): Promise<Keys> {
  const { parse } = await import("yaml")
  const { history, include } = asObject(parse(text))
  return {
    dir: asText(asObject(history).dir),
    include: include === undefined ? undefined : asArray([include].flat()).map(String)
  }
}

function commonFolder(globs: ReadonlyArray<string>): string {
  const [first = [], ...others] = globs.map((glob) => {
    const folders = posix.normalize(glob).split("/").slice(0, -1)
    const wild = folders.findIndex((segment) => /[*?[\]{}!]/.test(segment))
    return wild < 0 ? folders : folders.slice(0, wild)
  })
  const differs = first.findIndex((segment, at) => others.some((other) => other[at] !== segment))
  return (differs < 0 ? first : first.slice(0, differs)).join("/")
}

export async function reevalHistory(configPath: string): Promise<{ readonly dir: string; readonly warning?: string }> {
  const text = readText(configPath)
  const { dir, include } = /\.ya?ml$/i.test(configPath) ? await yamlKeys(text) : scriptKeys(text)
  if (dir) return { dir }
  const fallback = include?.length ? posix.join(commonFolder(include), ".history") : DEFAULT_HISTORY
  if (dir !== null && include !== null) return { dir: fallback }
  const key = dir === null ? "history.dir" : "include"
  return {
    dir: fallback,
    warning: `${basename(configPath)} computes ${key}, and evalwitness never runs a config, so it looks in ${fallback}. If the runs are elsewhere, pass --history-dir.`
  }
}
