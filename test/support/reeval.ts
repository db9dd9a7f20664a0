import { execFileSync } from "node:child_process"
import { createHash } from "node:crypto"
import { tempProject } from "./project.js"
import { runId, startOf } from "./runs.js"

/** Made-up reeval projects: records in reeval's shape, with the files beside them. */

export const HISTORY = "evals/.history"
export const SCRATCH = ".reeval/runs"
export const CELL = "fake/-/fake"

const OUTCOMES = { p: "pass", f: "fail", e: "infra_error", s: "skipped" }

const sha256 = (text) => createHash("sha256").update(text).digest("hex")

const total = (items, field) => items.reduce((sum, item) => sum + item[field], 0)

const worst = (outcomes) => ["fail", "infra_error", "pass"].find((outcome) => outcomes.includes(outcome)) ?? "skipped"

/** A side file, to stand wherever a record has a FileRef. `add` writes its text, which the record leaves out. */
export const file = (path, text) =>
  Object.defineProperty({ path, sha256: sha256(text), bytes: Buffer.byteLength(text) }, "text", { value: text })

export const transcriptOf = (lines, path = "a/1/transcript.jsonl") =>
  file(path, lines.map((line) => `${typeof line === "string" ? line : JSON.stringify(line)}\n`).join(""))

const filesIn = (value) =>
  value?.sha256 && value.text !== undefined
    ? [value]
    : Object.values(typeof value === "object" && value ? value : {}).flatMap(filesIn)

function cellOf(id, key, spec, sources) {
  const { attempts: tries, parts, gate = "all", ...more } = spec.attempts ? spec : { attempts: spec }
  const attempts = [...tries].map((one, at) => ({
    key: `${id} # ${key}#${at + 1}`,
    id: `${key}#${at + 1}`,
    cell: key,
    n: at + 1,
    error: null,
    turns: [],
    usage: null,
    judgements: [],
    checks: [],
    changedFiles: [],
    files: {},
    ...(typeof one === "string" ? { outcome: OUTCOMES[one] } : { outcome: "fail", ...one })
  }))
  const outcomes = attempts.map(({ outcome }) => outcome)
  const [pass, fail, infraError, skipped] = Object.values(OUTCOMES).map(
    (name) => outcomes.filter((one) => one === name).length
  )
  const [harness, environment, sandbox] = key.split("/")
  const fingerprintParts = {
    sources: sha256(JSON.stringify(sources)),
    harness: "h",
    environment: null,
    image: null,
    agentCli: null,
    judge: "j",
    context: "c",
    ...parts
  }
  const cell = {
    key,
    harness,
    environment,
    sandbox,
    role: "control",
    gate,
    fingerprint: sha256(JSON.stringify(fingerprintParts)),
    fingerprintParts,
    runs: attempts.length,
    pass,
    fail,
    infraError,
    skipped,
    passRate: pass + fail > 0 ? pass / (pass + fail) : null,
    outcome: fail === 0 && pass > 0 && gate !== "none" ? "pass" : worst(outcomes),
    ...more
  }
  return { cell, attempts }
}

/**
 * A cell is `"ppf"` (e: infra error, s: skipped), a list of attempts' fields (failed unless they say otherwise), or
 * `{ attempts, gate, parts }`. An eval is its only cell, or `{ cells: { key: cell }, sources: { path: hash } }`.
 */
export function evalOf(id, spec) {
  const {
    cells: specs,
    sources: hashes = { "a.eval.ts": "1" },
    ...more
  } = spec.cells ? spec : { cells: { [CELL]: spec } }
  const sources = Object.entries(hashes).map(([path, hash]) => ({ path, sha256: hash }))
  const built = Object.entries(specs).map(([key, cell]) => cellOf(id, key, cell, sources))
  const cells = built.map(({ cell }) => cell)
  return {
    id,
    key: id,
    name: id,
    sources,
    tags: [],
    fingerprint: sha256(cells.map(({ key, fingerprint }) => key + fingerprint).join()),
    outcome: worst(cells.map(({ gate, outcome }) => (gate === "none" && outcome === "fail" ? "pass" : outcome))),
    cells,
    attempts: built.flatMap(({ attempts }) => attempts),
    ...more
  }
}

export function recordOf(n, specs, header = {}) {
  const evals = Object.entries(specs).map(([id, spec]) => evalOf(id, spec))
  const cells = evals.flatMap((evaluation) => evaluation.cells)
  return {
    kind: "reeval-run",
    schemaVersion: 1,
    runId: runId(n),
    status: "complete",
    startedAt: startOf(n),
    git: null,
    runner: { kind: "local" },
    stack: { reeval: "0.10.0", harnesses: [{ id: "fake" }] },
    summary: {
      evals: evals.length,
      attempts: total(cells, "runs"),
      notGated: total(
        cells.filter(({ gate }) => gate === "none"),
        "fail"
      ),
      ...Object.fromEntries(["pass", "fail", "infraError", "skipped"].map((field) => [field, total(cells, field)]))
    },
    evals,
    ...header
  }
}

export const at = (sha) => ({ git: { sha, branch: "main", dirty: false } })

/** Runs 1, 2, … in the history folder, each given by its evals. */
export function reevalProject(...runs) {
  const project = tempProject()
  const add = (record, folder = HISTORY) => {
    for (const { path, text } of filesIn(record)) project.write(`${folder}/${record.runId}/${path}`, text)
    project.write(`${folder}/${record.runId}.json`, record)
  }
  for (const [position, evals] of runs.entries()) add(recordOf(position + 1, evals))

  const git = (...args) =>
    execFileSync(
      "git",
      ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false", ...args],
      { cwd: project.root, encoding: "utf8", stdio: "pipe" }
    ).trim()
  const commit = (message) => {
    git("init")
    git("commit", "--allow-empty", "-m", message)
    return git("rev-parse", "HEAD")
  }
  return { ...project, add, git, commit }
}

export const many = (length, spec, name = "eval") =>
  Object.fromEntries(Array.from({ length }, (_, n) => [`${name} ${n}`, spec]))

export const bytesOf = (result) => Buffer.byteLength(JSON.stringify(result))
