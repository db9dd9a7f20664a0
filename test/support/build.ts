import { execSync } from "node:child_process"

/** Tests run the binary that users run, so it is built first. SKIP_BUILD=1 uses the one that is there. */
export default function build() {
  if (!process.env.SKIP_BUILD) execSync("npm run --silent build", { stdio: "inherit" })
}
