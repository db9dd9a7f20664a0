import { existsSync } from "node:fs"
import { join } from "node:path"
import { globSync } from "tinyglobby"

/**
 * Windows' shells pass `results\*.json` on as it was typed. The folders before the first wildcard are taken as they
 * are, so they may be on another drive or have brackets in their names. What matches nothing is kept, to be refused.
 */
export function expandWildcards(path: string): Array<string> {
  const [, folder = "", pattern] = /^([^*?]*\/)?(.*[*?].*)$/.exec(path.replaceAll("\\", "/")) ?? []
  if (pattern === undefined || existsSync(path)) return [path]
  const matches = globSync(pattern, { cwd: folder, onlyFiles: false, expandDirectories: false })
  return matches.length > 0 ? matches.sort().map((match) => join(folder, match)) : [path]
}
