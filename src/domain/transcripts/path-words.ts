/** Whether a word of a tool call names a path. Both are taken as lists of segments. */

export type Segments = ReadonlyArray<string>

const HOME = /^(?:\/home\/[^/]+|\/root|\$HOME|\$\{HOME\})(?=\/|$)/

/** An absolute path keeps an empty first segment. */
export const segmentsOf = (word: string): Segments =>
  word
    .replace(HOME, "~")
    .split("/")
    .filter((segment, at) => segment !== "." && (segment !== "" || at === 0))

/** Backtracks to the last star only: a regular expression made from an agent's glob could take exponential time. */
function matchesWildcards(
  pattern: ArrayLike<string>,
  items: ArrayLike<string>,
  star: string,
  fits: (part: string, item: string) => boolean
): boolean {
  let [part, item, lastStar, resume] = [0, 0, -1, 0]
  while (item < items.length) {
    if (pattern[part] === star) [lastStar, resume] = [part++, item]
    else if (part < pattern.length && fits(pattern[part] ?? "", items[item] ?? "")) [part, item] = [part + 1, item + 1]
    else if (lastStar < 0) return false
    else [part, item] = [lastStar + 1, ++resume]
  }
  while (pattern[part] === star) part++
  return part === pattern.length
}

const fitsSegment = (glob: string, name: string): boolean =>
  matchesWildcards(glob, name, "*", (wanted, char) => wanted === "?" || wanted === char)

const endsWith = (path: Segments, tail: Segments): boolean =>
  tail.length <= path.length && tail.every((segment, at) => segment === path[path.length - tail.length + at])

const isRooted = ([first]: Segments): boolean => first === "" || first === "~"

/** By the whole path, by trailing segments, or by a glob that is more than stars. */
export function namesFile(word: Segments, file: Segments): boolean {
  if (!word.some((segment) => /[^*?.~]/.test(segment))) return false
  if (isRooted(word) && !isRooted(file) && endsWith(word, file)) return true
  const isGlob = word.some((segment) => /[*?]/.test(segment))
  return isGlob ? matchesWildcards(["**", ...word], file, "**", fitsSegment) : endsWith(file, word)
}

/** One trailing segment is not enough for a folder: `scripts` is seldom a skill's. Nor does home itself count. */
export const namesFolderOf = (word: Segments, file: Segments): boolean =>
  file.some((_, length) => length > 0 && (word.length > 1 || length === 1) && namesFile(word, file.slice(0, length)))
