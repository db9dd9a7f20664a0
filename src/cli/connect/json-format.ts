import { isDeepStrictEqual } from "node:util"
import { applyEdits, modify, type ParseError, parse, stripComments } from "jsonc-parser"
import { type Format, lineEndOf } from "./entry.js"

function set(text: string, path: ReadonlyArray<string>, value: unknown): string {
  const [indent = "  "] = /^[ \t]+(?=")/m.exec(text) ?? []
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length, eol: lineEndOf(text) }
  // Added last, a key would come between the one before it and that one's comment.
  return applyEdits(text, modify(text, [...path], value, { formattingOptions, getInsertionIndex: () => 0 }))
}

function withRoot(text: string): string {
  if (stripComments(text).trim()) return text
  return [text.trimEnd(), "{}"]
    .filter(Boolean)
    .map((part) => part + lineEndOf(text))
    .join("")
}

/** JSON as editors take it: with comments and trailing commas. */
export const jsonFormat: Format = {
  parse(text) {
    const errors: Array<ParseError> = []
    const value = parse(withRoot(text), errors, { allowTrailingComma: true })
    if (errors[0]) throw new Error(`it is not valid JSON at line ${text.slice(0, errors[0].offset).split("\n").length}`)
    return value
  },
  put(text, place, entry, old) {
    const hasSameKeys = isDeepStrictEqual(Object.keys(old).sort(), Object.keys(entry).sort())
    if (!hasSameKeys) return set(withRoot(text), place, entry)
    return Object.entries(entry)
      .filter(([key, value]) => !isDeepStrictEqual(old[key], value))
      .reduce((edited, [key, value]) => set(edited, [...place, key], value), text)
  }
}
