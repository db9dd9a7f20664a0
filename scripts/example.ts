/** `npm run example -- FOLDER`: writes the made-up project to a new folder, to keep. */
import { existsSync, readdirSync } from "node:fs"
import { resolve } from "node:path"
import { makeExample } from "./example/make-example.js"

const [typed] = process.argv.slice(2)
// npm runs a script in the package's folder, wherever it was typed.
const folder = typed && resolve(process.env.INIT_CWD ?? ".", typed)
if (!folder || (existsSync(folder) && readdirSync(folder).length > 0)) {
  console.error("Name a new or empty folder: npm run example -- FOLDER")
  process.exit(2)
}
makeExample(folder)
console.log(`Wrote a made-up project. See it with: evalwitness view --project ${typed}`)
