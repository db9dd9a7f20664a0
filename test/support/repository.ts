import { execFileSync } from "node:child_process"
import { bareEnvironment } from "../harness/binary.js"

/** Minutes on a clock that tests own, so that runs and commits have a known order. */
export const minute = (n) => new Date(Date.UTC(2026, 0, 1, 0, n)).toISOString()

/** Without the last, every commit would start a second process. */
const SETTINGS = ["user.name=Test", "user.email=test@example.com", "maintenance.auto=false"].flatMap((one) => [
  "-c",
  one
])

/** git in this folder, untouched by this machine's settings. `now` dates the commits. */
export function gitIn(cwd, now = () => minute(0)) {
  const git = (...args) => {
    const time = now()
    const env = bareEnvironment({ GIT_CONFIG_NOSYSTEM: "1", GIT_AUTHOR_DATE: time, GIT_COMMITTER_DATE: time })
    return execFileSync("git", [...SETTINGS, ...args], { cwd, env, encoding: "utf8", stdio: "pipe" }).trim()
  }
  /** Commits what is staged, or nothing, and returns the hash. */
  const commit = (message = "Change") => {
    git("commit", "--allow-empty", "-m", message)
    return git("rev-parse", "HEAD")
  }
  return { git, commit }
}
