import type { SqlValue } from "../relation.js"

/** What JSON can't hold becomes text that loses nothing. */
export function jsonValue(value: unknown): SqlValue {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value)
  if (typeof value === "number") return Number.isFinite(value) ? value : String(value)
  return Buffer.isBuffer(value) ? `x'${value.toString("hex")}'` : (value as string | null)
}

/** Rows are keyed by column, so a second `key` becomes `key:2`, or the next number that no other column has. */
export function distinctNames(names: ReadonlyArray<string>): Array<string> {
  const taken = new Set(names)
  return names.map((name, position) => {
    if (names.indexOf(name) === position) return name
    let n = 2
    while (taken.has(`${name}:${n}`)) n++
    taken.add(`${name}:${n}`)
    return `${name}:${n}`
  })
}
