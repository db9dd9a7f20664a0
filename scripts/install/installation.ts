import { execFile } from "node:child_process"
import { mkdirSync, writeFileSync } from "node:fs"
import { delimiter, join, sep } from "node:path"
import { promisify } from "node:util"
import { packageFile, VERSION } from "../../src/package-files.js"

/** A program that depends on the package. */
export interface Installation {
  readonly folder: string
  /** The package's own folder, in the program's node_modules. */
  readonly root: string
  readonly binary: string
}

/** `npm run` puts the checkout's tools on the PATH, where they would stand in for any that an install lacks. */
const PATH = (process.env.PATH ?? "")
  .split(delimiter)
  .filter((folder) => !folder.split(sep).includes("node_modules"))
  .join(delimiter)

/** Gives what npm printed. It is started by its script, since on Windows the command itself needs a shell. */
export async function npm(cwd: string, ...args: ReadonlyArray<string>): Promise<string> {
  const script = process.env.npm_execpath
  if (!script) throw new Error("Start this check with `npm run check:install`.")
  const { stdout } = await promisify(execFile)(process.execPath, [script, ...args], {
    cwd,
    env: { ...process.env, PATH },
    maxBuffer: 1 << 26
  })
  return stdout
}

export async function pack(destination: string): Promise<string> {
  await npm(packageFile(), "pack", "--pack-destination", destination)
  return join(destination, `evalwitness-${VERSION}.tgz`)
}

export async function install(folder: string, source: string): Promise<Installation> {
  mkdirSync(folder)
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }))
  await npm(folder, "install", source)
  const root = join(folder, "node_modules", "evalwitness")
  return { folder, root, binary: join(root, "dist", "bin", "evalwitness.js") }
}
