// The conformance suite imports fs.globSync, which Node 20 lacks, though no scenario that we run calls it.
const { register } = require("node:module")

const source = (code) => `data:text/javascript,${encodeURIComponent(code)}`
const fs = source(`export * from "node:fs"; export { default } from "node:fs"; export const globSync = () => []`)

register(
  source(`export const resolve = (specifier, context, next) =>
    /^(node:)?fs$/.test(specifier) && context.parentURL?.includes("/conformance/")
      ? { url: ${JSON.stringify(fs)}, shortCircuit: true }
      : next(specifier, context)`)
)
