/** Back returns to the same place. The browser can't do this itself, as a screen grows only when its answers come. */

const SAVE_AFTER_MS = 150
const GIVE_UP_AFTER_MS = 5000

let saving: ReturnType<typeof setTimeout> | undefined
let restoring: AbortController | undefined

export function rememberScroll(): void {
  clearTimeout(saving)
  if (!restoring) history.replaceState({ scrollY }, "")
}

export function stopRestoringScroll(): void {
  restoring?.abort()
  restoring = undefined
}

/** Keeps to a place while the screen fills, until the reader moves. */
function keepScrolled(scroll: () => void): void {
  scroll()
  restoring = new AbortController()
  const { signal } = restoring
  const observer = new ResizeObserver(scroll)
  const timer = setTimeout(stopRestoringScroll, GIVE_UP_AFTER_MS)
  observer.observe(document.body)
  for (const move of ["wheel", "pointerdown", "keydown"])
    addEventListener(move, stopRestoringScroll, { signal, capture: true })
  signal.addEventListener("abort", () => {
    observer.disconnect()
    clearTimeout(timer)
  })
}

export function restoreScroll(): void {
  clearTimeout(saving)
  stopRestoringScroll()
  const top: number = history.state?.scrollY ?? 0
  if (top === 0) scrollTo(0, 0)
  else keepScrolled(() => scrollTo(0, top))
}

export const scrollToElement = (id: string): void => keepScrolled(() => document.getElementById(id)?.scrollIntoView())

addEventListener("scroll", () => {
  clearTimeout(saving)
  saving = setTimeout(rememberScroll, SAVE_AFTER_MS)
})
