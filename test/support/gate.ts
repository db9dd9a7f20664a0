import { tempProject } from "./project.js"
import { attemptOf, runOf } from "./runs.js"

export const tagged = (attempts, ...tags) => ({ attempts, tags: tags.length > 0 ? tags : ["safety"] })

/** An eval whose every attempt has these fields. */
export const each = (letters, fields) => ({ attempts: [...letters].map((letter) => attemptOf(letter, fields)) })

/** Runs 1, 2, …, each given as its evals or as `[evals, header]`. */
export function gateProject(runs, policy?) {
  const project = tempProject(runs.map((run, at) => runOf(at + 1, ...[run].flat())))
  if (policy) project.write("evalwitness.json", { policy })
  return project
}

export const draftFor = (runs, { policy, ...input } = {}) => gateProject(runs, policy).call("decision_draft", input)
