import { createRequire } from "node:module"
import { dirname, join } from "node:path"

const require = createRequire(import.meta.url)

/** Found by the package's own name, which works the same from the source, the library build and the bundle. */
const manifest = require.resolve("evalwitness/package.json")

export const packageFile = (...segments: ReadonlyArray<string>): string => join(dirname(manifest), ...segments)

export const VERSION: string = require(manifest).version
