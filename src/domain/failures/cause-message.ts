/** Takes a failure's message apart into what stays the same from one attempt to the next, and what varies. */

export interface MessageShape {
  /** Its first line, with `#` for each id, number, path, address and quotation. */
  readonly template: string
  /** The quotations that say what was wanted or what broke, as opposed to what the model said. */
  readonly telling: string
  /** For each number in the first line, itself if it could be an HTTP status, else "". */
  readonly statuses: ReadonlyArray<string>
}

/** Only this much is looked at, which bounds the work on each message. */
const LENGTH = 1200

// An apostrophe inside a word opens and closes nothing, and a quotation that was cut off runs to the end.
const QUOTATION =
  /"(?:[^"\\]|\\.)*(?:"|\\?$)|(?<![\p{L}\d])[bfr]?'(?:[^'\\]|\\.|'(?=\p{L}))*(?:'|\\?$)|`[^`]*`|“[^”]*”|‘[^’]*’|(?<=(?:expected|was):? ?)<[^>]*>/gisu

const WANTED_AFTER =
  /(?:\bto (?:not )?(?:\w+ly )?(?:contain|include|equal|be|match|start with|end with|have)[\w ]{0,20}:?|expected(?: \w+)?:|[=!]==?|target:?|wanted:?|missing(?: \w+){0,2}:?)\s*$/i
const WANTED_BEFORE = /^ (?:not )?(?:found )?in\b/
const ERROR_FIELD = /(?:message|type|code|status|reason|error)["']?\s*[:=]\s*$/i

/** Where an unquoted output starts. It runs to the end of the line. */
const OUTPUT =
  /\b(?:got|received|actual|but was|output(?: was)?|response(?: was)?|answer(?:ed)?|reply|explanation)\s*[:=].*/i

const UNIT = String.raw`\s?(?:[mµn]?s|sec|seconds?|milliseconds?|min|minutes?|[kmg]i?b|bytes?|tokens?|char\w*|words?|%)(?!\w)`
const NUMBER = new RegExp(String.raw`(?<![\w.:/-])\d+(?![\w/-]|[.:]\d)(${UNIT})?`, "gi")
const STATUS = /^(?:40\d|41[0-8]|42[1-9]|431|451|499|50[0-8]|52\d)$/

const VARYING = new RegExp(
  [
    String.raw`[^\s(\[]*[/\\@][^\s,;)\]]*`,
    String.raw`\b[a-z][a-z\d-]*(?:\.[a-z][a-z\d-]*)+(?![\w.(])(?::\d+)?`,
    String.raw`\b(?:req|request|msg|run|call|trace|job|org|user|sess|chatcmpl)[_-](?!id\b)[\w-]{5,}`,
    String.raw`[-+$]?[\w.:-]*\d(?:[\w.:-]*\w)?(?:${UNIT})?`,
    String.raw`\b[a-f]{6,}\b`
  ].join("|"),
  "g"
)

const withoutVariables = (text: string): string =>
  text
    // No word is this long, and the patterns would try such a thing from each of its characters.
    .replace(/\S{100,}/g, "#")
    .replace(VARYING, "#")
    .replace(/#(?:[\s,;:=-]*#)+/g, "#")
    // "1 retry" and "2 retries".
    .replace(/(?<=# [a-z]{2})[a-z]+/g, "")
    .replace(/\s+/g, " ")
    .trim()

/** The line that says what happened: the first, or after a Python traceback the last. */
export function gistOf(message: string): string {
  const text = message.trim()
  if (text.startsWith("Traceback (most recent call last)"))
    return text.slice(text.lastIndexOf("\n") + 1).slice(0, LENGTH)
  const start = text.slice(0, LENGTH).replace(/:\s*\n\s*/, ": ")
  // Python's repr of an exception puts the whole message in quotes.
  return start.replace(/^([\w.]*(?:Error|Exception))\((["'])(.*)\2,?\)$/s, "$1: $3")
}

export const firstLine = (text: string): string => text.split("\n", 1)[0] ?? ""

/** `isError` keeps the fields of a provider's JSON error, where in an assertion's message JSON is output. */
export function shapeOf(message: string, output: string | null | undefined, isError: boolean): MessageShape {
  const gist = gistOf(output && output.length > 12 ? message.replace(output, "#") : message)
  const telling: Array<string> = []
  const unquoted = gist.replace(QUOTATION, (quotation, at: number) => {
    const before = gist.slice(Math.max(0, at - 40), at)
    const after = gist.slice(at + quotation.length, at + quotation.length + 16)
    const inside = quotation.slice(1, -1)
    if (/^\w*(?:Error|Exception)\b/.test(inside) || (isError && ERROR_FIELD.test(before)))
      telling.push(withoutVariables(inside))
    else if (!isError && (WANTED_AFTER.test(before) || WANTED_BEFORE.test(after))) telling.push(inside)
    return "#"
  })
  const line = firstLine(unquoted)
  const plain = isError
    ? line
    : line.replace(/\{.*\}|(?<=\s)\[.*\]/g, "#").replace(OUTPUT, (said) => `${said.split(/[:=]/, 1)}: #`)
  return {
    template: withoutVariables(plain),
    telling: telling.join("\n"),
    statuses: Array.from(firstLine(isError ? gist : unquoted).matchAll(NUMBER), ([number, unit]) =>
      !unit && STATUS.test(number) ? number : ""
    )
  }
}
