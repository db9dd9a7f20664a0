import { expect, it } from "vitest"
import { keptText } from "../../src/readers/content.js"

const KEY = `sk-${"a1".repeat(20)}`

it.each([
  ["prose", `${KEY} `.repeat(4000)],
  ["compact JSON", JSON.stringify(Array(4000).fill(KEY))]
])("leaves no part of a key where it shortens %s", (_, text) => {
  const kept = keptText(text)
  expect(kept).toContain("characters left out")
  expect(kept.replaceAll(KEY, "")).not.toMatch(/sk-|a1/)
})
