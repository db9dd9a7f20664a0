import { hash } from "node:crypto"
import { recalling } from "./collections.js"

export const sha256 = (content: string | Uint8Array): string => hash("sha256", content)

/** 64 bits: enough to tell two versions of a thing apart, and a quarter of the size to store. */
export const digest = (text: string): string => sha256(text).slice(0, 16)

/** A copy, since JSON.stringify is several times slower with a replacer. */
function withSortedKeys(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value
  if (Array.isArray(value)) return value.map(withSortedKeys)
  const sorted: Record<string, unknown> = {}
  for (const key of Object.keys(value).sort()) sorted[key] = withSortedKeys((value as Record<string, unknown>)[key])
  return sorted
}

/** The same for equal values, whatever the order of their keys. */
export const digestOfValue = (value: unknown): string => digest(JSON.stringify(withSortedKeys(value ?? null)))

const MASKED_KEY = /~([0-9a-f]{16})$/

/**
 * What evals and cells are matched on across runs. A key that masking changed carries its original's digest, so it
 * still matches the runs in which it was not masked, and differs from other keys that now read the same.
 */
export const identityOf = recalling((key) => (key.includes("[REDACTED]") && MASKED_KEY.exec(key)?.[1]) || digest(key))

export function maskedKey(key: string, mask: (text: string) => string): string {
  const name = key.includes("[REDACTED]") ? key.replace(MASKED_KEY, "") : key
  const masked = mask(name)
  return masked === name ? key : `${masked}~${identityOf(key)}`
}

/** One number for a cell in every run of its suite. 52 bits fit a JavaScript number and an SQLite integer. */
export const seriesOf = (suite: string, evalKey: string, cellKey: string): number =>
  Number.parseInt(sha256(identityOf(suite) + identityOf(evalKey) + identityOf(cellKey)).slice(0, 13), 16)
