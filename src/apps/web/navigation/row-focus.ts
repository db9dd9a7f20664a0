import { useKeys } from "./use-keys.js"

/** Moves the focus to the next or the previous row of a list, or to the first row in sight if none has it. */
export function focusRow(step: 1 | -1): void {
  const links = [...document.querySelectorAll<HTMLElement>("a.row-link")]
  const at = links.indexOf(document.activeElement as HTMLElement)
  const next = at < 0 ? links.find((link) => link.getBoundingClientRect().top > 0) : links[at + step]
  next?.focus({ preventScroll: true })
  next?.closest("tr")?.scrollIntoView({ block: "nearest" })
}

export const useRowKeys = (): void => useKeys({ j: () => focusRow(1), k: () => focusRow(-1) })
