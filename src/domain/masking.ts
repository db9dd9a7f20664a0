import { vocabulary } from "../../generated/vocabulary.js"
import { distinct } from "./collections.js"
import { maskedKey } from "./identity.js"
import {
  FRAGMENT_LENGTH,
  formsOf,
  fragmentsOf,
  JWT_START,
  jsonEscaped,
  KNOWN_SHAPES,
  type Secret,
  SHAPE_HINT
} from "./secrets.js"

const MASK = "[REDACTED]"

export interface Masker {
  readonly secrets: ReadonlyArray<Secret>
  readonly text: (text: string) => string
  /** False only when masking would change nothing in this JSON text, which spares most values a walk. */
  readonly suspects: (json: string) => boolean
  /** For what leaves the process: masks every string, object keys too. */
  readonly value: <Value>(value: Value) => Value
  /** For what is stored: as `value`, but keys stay distinct and hashes stay whole, so that runs still match. */
  readonly record: <Value>(value: Value) => Value
}

const anyOf = (texts: ReadonlyArray<string>, flags?: string): RegExp =>
  new RegExp(texts.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|") || "(?!)", flags)

/** Finds the next of any number of fragments in one pass. Four bits a character: the hash forgets all but the last 8. */
function fragmentFinder(fragments: ReadonlySet<string>): (text: string, from: number) => number {
  if (fragments.size === 0) return () => -1
  const roll = (hash: number, code: number): number => (hash << 4) ^ code
  const slot = (hash: number): number => Math.imul(hash, 0x9e3779b1) >>> 16
  const candidates = new Uint8Array(1 << 16)
  for (const fragment of fragments) candidates[slot(Buffer.from(fragment).reduce(roll, 0))] = 1
  return (text, from) => {
    for (let at = from, hash = 0; at < text.length; at++) {
      hash = roll(hash, text.charCodeAt(at))
      if (candidates[slot(hash)] === 0) continue
      const start = at - FRAGMENT_LENGTH + 1
      if (start >= from && fragments.has(text.slice(start, at + 1))) return start
    }
    return -1
  }
}

function maskFragments(text: string, find: (text: string, from: number) => number): string {
  let masked = ""
  let end = -1
  for (let start = find(text, 0); start >= 0; start = find(text, start + 1)) {
    if (start > end) masked += text.slice(Math.max(0, end), start) + MASK
    end = start + FRAGMENT_LENGTH
  }
  return masked + text.slice(Math.max(0, end))
}

const maskShapes = (text: string): string =>
  SHAPE_HINT.test(text)
    ? text.replace(KNOWN_SHAPES, MASK).replace(JWT_START, (start, rest) => (rest ? MASK : start))
    : text

const KEY_FIELDS = new Set(["key", "id", "cell", "vs", "variant", "suite"])
const HASH_FIELDS = new Set([
  "fingerprint",
  "fingerprintParts",
  "harnessParts",
  "sha256",
  "sha",
  "digest",
  "environmentDigest",
  "identities",
  "runId"
])
const HASH = /^(?:sha256:)?[0-9a-f]{7,64}$|^\d{8}T\d{6}Z_[0-9a-z]+_[0-9a-z-]+_[0-9a-z]{4}$/

export function makeMasker(secrets: ReadonlyArray<Secret>): Masker {
  const forms = distinct(secrets.flatMap(formsOf)).sort((a, b) => b.length - a.length)
  const anyForm = anyOf(forms, "g")
  const anyLongForm = anyOf(
    forms.filter((form) => form.length >= 8),
    "g"
  )
  const anyFormInJson = anyOf(forms.map(jsonEscaped))
  const findFragment = fragmentFinder(new Set(secrets.flatMap(fragmentsOf)))

  // Shapes go before fragments: keys of one kind share a prefix, and masking only that would leave the rest unrecognised.
  const maskWith = (values: RegExp, text: string): string =>
    maskFragments(maskShapes(forms.length > 0 ? text.replace(values, MASK) : text), findFragment)
  const text = (input: string): string => maskWith(anyForm, input)

  // Our own field names and fixed values are public, and masking one would break the result's schema.
  const fieldName = (name: string): string =>
    vocabulary.has(name) ? name : maskWith(/^[A-Za-z_]\w*$/.test(name) ? anyLongForm : anyForm, name)

  const walk = (value: unknown, field: string, maskString: (text: string, field: string) => string): unknown => {
    if (typeof value === "string") return vocabulary.has(value) ? value : maskString(value, field)
    if (Array.isArray(value)) return value.map((item) => walk(item, field, maskString))
    if (typeof value !== "object" || value === null) return value
    return Object.fromEntries(
      Object.entries(value).map(([name, item]) => [
        fieldName(name),
        walk(item, HASH_FIELDS.has(field) ? field : name, maskString)
      ])
    )
  }
  const stored = (input: string, field: string): string => {
    if (KEY_FIELDS.has(field)) return maskedKey(input, text)
    return HASH_FIELDS.has(field) && HASH.test(input) ? input : text(input)
  }

  const suspects = (json: string): boolean =>
    SHAPE_HINT.test(json) || (forms.length > 0 && anyFormInJson.test(json)) || findFragment(json, 0) >= 0
  const masking =
    (maskString: (text: string, field: string) => string) =>
    <Value>(value: Value): Value =>
      suspects(JSON.stringify(value ?? null)) ? (walk(value, "", maskString) as Value) : value

  return { secrets, text, suspects, value: masking(text), record: masking(stored) }
}
