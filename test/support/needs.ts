/** Whether the tests that need a program can run. Without it they are skipped, aloud; in CI that is a failure. */
export function has(program, path, install) {
  if (path) return true
  const message = `${program} is not installed, so its tests were skipped. Install it with \`${install}\`.`
  if (process.env.CI === "true") throw new Error(message)
  console.warn(message)
  return false
}
