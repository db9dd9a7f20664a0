import { sumOfKnown } from "../helpers/collections.js"
import { asAmount, asObject, type JsonObject } from "../helpers/loose-json.js"
import { head, textOf, withoutColour } from "../helpers/text.js"
import { formatBytes } from "./reader.js"

/** How any runner's texts, times, amounts and metadata enter a record. */

const KEPT_CHARACTERS = 128 * 1024

const DATA_URL = /data:([\w.+-]{1,40}\/[\w.+-]{1,80});base64,[A-Za-z0-9+/=]{64}[A-Za-z0-9+/=]*/g

/** The cuts fall on white space, or in compact JSON on a quote, so that they don't split a secret before it is masked. */
function withoutMiddle(text: string): string {
  const half = KEPT_CHARACTERS / 2
  const start = head(text, half).replace(/\s\S{1,4096}$|"[^"\s]{1,4096}$/, "")
  const end = text.slice(-half).replace(/^\S{1,4096}\s|^[^"\s]{1,4096}"|^[\udc00-\udfff]/, "")
  return `${start}\n[evalwitness: ${text.length - start.length - end.length} of ${text.length} characters left out]\n${end}`
}

/** Text without colour codes, carriage returns or inline media, and at most 128 K characters long. */
export function keptText(value: unknown): string {
  const original = textOf(value)
  let text = withoutColour(original).replaceAll("\r\n", "\n")
  if (text.includes(";base64,"))
    text = text.replace(DATA_URL, (url, type) => `[${type}, ${formatBytes(url.length * 0.75)}]`)
  if (text.length > KEPT_CHARACTERS) text = withoutMiddle(text)
  // V8 would keep the whole original alive behind a slice of it.
  return text.length === original.length ? text : structuredClone(text)
}

/** For a text that was cut short. Half of a secret would be hidden from masking, so its last word goes too. */
export const withoutLastWord = (cut: string): string => `${cut.replace(/\S*$/, "")}…`

/** A time with no zone is read as UTC, so that a file gives the same run id on every machine. */
export function isoTime(value: unknown): string | undefined {
  if (typeof value !== "string") return undefined
  const parts =
    /^(\d{4})[-/](\d\d)[-/](\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?))? ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?$/i.exec(
      value.trim()
    )
  if (!parts) return undefined
  const [, year, month, day, time = "00:00", zone = "Z"] = parts
  // Date would roll 30 February over into March.
  if (new Date(`${year}-${month}-${day}`).getUTCDate() !== Number(day)) return undefined
  const offset = /^[+-]/.test(zone) ? `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : "00"}` : "Z"
  const date = new Date(`${year}-${month}-${day}T${time.replace(",", ".")}${offset}`)
  return date.getUTCFullYear() >= 1970 && date.getUTCFullYear() <= 9999 ? date.toISOString() : undefined
}

export const isoTimeOfMs = (sinceEpoch: number): string | undefined => isoTime(new Date(sinceEpoch).toJSON())

/** The sum of one field, such as a count of tokens. Null when no item has it. */
export const totalOf = (items: ReadonlyArray<JsonObject>, field: string): number | null =>
  sumOfKnown(items.map((item) => asAmount(item[field])))

const LONGEST_TAG_VALUE = 120

/** `key:value` for each short, plain metadata entry, and for each element of an array. Keys starting with _ are internal. */
export function tagsOf(metadata: unknown): Array<string> {
  const tags = new Set<string>()
  for (const [key, entry] of Object.entries(asObject(metadata))) {
    if (key.startsWith("_")) continue
    for (const value of Array.isArray(entry) ? entry : [entry]) {
      const text = typeof value === "object" ? "" : String(value).trim()
      if (text !== "" && text.length <= LONGEST_TAG_VALUE) tags.add(`${key}:${text}`)
    }
  }
  return [...tags]
}
