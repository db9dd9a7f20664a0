import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs"

/** Brings the files up to date, and removes those left over. With --check, fails instead if there is anything to do. */
export function writeFiles(files: ReadonlyMap<string, string>, leftOver: ReadonlyArray<string> = []): void {
  const outdated = [...files].filter(([path, text]) => !existsSync(path) || readFileSync(path, "utf8") !== text)
  if (!process.argv.includes("--check")) {
    for (const path of leftOver) rmSync(path)
    for (const [path, text] of outdated) writeFileSync(path, text)
  } else if (leftOver.length + outdated.length > 0) {
    console.error(`Stale: ${[...leftOver, ...outdated.map(([path]) => path)].join(", ")}. Run \`npm run generate\`.`)
    process.exit(1)
  }
}
