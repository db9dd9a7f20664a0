import { accessSync, constants, existsSync, mkdirSync, writeFileSync } from "node:fs"
import { join, relative } from "node:path"
import envPaths from "env-paths"
import { digest } from "../domain/identity.js"
import { OWN_FOLDER, type ProjectLayout } from "./locate-project.js"

export const userFolders = (): { readonly cache: string; readonly config: string; readonly data: string } =>
  envPaths("evalwitness", { suffix: "" })

function cacheFolder(root: string): string {
  const folder = join(root, OWN_FOLDER, "cache")
  try {
    mkdirSync(folder, { recursive: true })
    accessSync(folder, constants.W_OK)
    if (!existsSync(join(folder, ".gitignore"))) writeFileSync(join(folder, ".gitignore"), "*\n")
    return folder
  } catch {
    return join(userFolders().cache, digest(root))
  }
}

/** Processes that were pointed at different files get an index each, or they would keep undoing one another's. */
export function indexPath({ root, historyDir, configFile }: ProjectLayout): string {
  const view = digest(`${relative(root, historyDir)}\n${relative(root, configFile)}`).slice(0, 8)
  return join(cacheFolder(root), `index-${view}.sqlite`)
}
