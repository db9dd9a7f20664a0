import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { Effect } from "effect"
import { defaultLimits } from "../../generated/defaults.js"
import { readRun } from "../../src/readers/read-run.js"
import { tempFolder } from "./project.js"

function reading(content, limits) {
  const path = join(tempFolder(), "results")
  writeFileSync(path, typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content))
  return readRun(path, { ...defaultLimits, ...limits })
}

/** The run in a file that holds these bytes, this text or this value. */
export const read = (content, limits) => Effect.runPromise(reading(content, limits))

/** Why such a file can't be read. */
export const refusalOf = async (content, limits) =>
  (await Effect.runPromise(Effect.flip(reading(content, limits)))).reason
