import { useLayoutEffect, useReducer, useRef } from "preact/hooks"
import { isReport } from "../data/requests.js"
import { rememberScroll, restoreScroll, scrollToElement, stopRestoringScroll } from "./scroll.js"

/** All of a screen's state is in its address. A report is one file, so it keeps the address after a `#`. */

export type Params = Readonly<Record<string, string | null | undefined>>

const parsed = (address: string): URL => new URL(`http://app/${address.replace(/^\/+/, "")}`)

const read = (): URL => parsed(isReport ? location.hash.slice(1) : location.pathname + location.search)

let current = read()
const listeners = new Set<() => void>()

function changeTo(next: URL): void {
  current = next
  for (const listener of listeners) listener()
}

export const currentAddress = (): string => current.pathname + current.search

export const hrefOf = (address: string): string => (isReport ? `#${address}` : address)

/** An empty value removes its parameter. */
export function withParams(address: string, params: Params): string {
  const { pathname, searchParams } = parsed(address)
  for (const [name, value] of Object.entries(params))
    if (value) searchParams.set(name, value)
    else searchParams.delete(name)
  const search = searchParams.toString()
  return search ? `${pathname}?${search}` : pathname
}

interface NavigateOptions {
  /** Takes the place of this page in the browser's history. */
  readonly replace?: boolean
  readonly keepsScroll?: boolean
  /** The id of an element to scroll to, rather than the top. */
  readonly toElement?: string
}

export function navigate(
  address: string,
  { replace = false, keepsScroll = false, toElement }: NavigateOptions = {}
): void {
  stopRestoringScroll()
  if (replace || address === currentAddress()) history.replaceState(history.state, "", hrefOf(address))
  else {
    rememberScroll()
    history.pushState(null, "", hrefOf(address))
  }
  changeTo(parsed(address))
  if (toElement) scrollToElement(toElement)
  else if (!keepsScroll) scrollTo(0, 0)
}

/** Changes a filter or a choice. Back then leaves the screen, rather than undo each key pressed. */
export const setParams = (params: Params): void =>
  navigate(withParams(currentAddress(), params), { replace: true, keepsScroll: true })

/** Makes the app's own links, in HTML and in charts, change the screen without loading a page. */
export function followLinks(): void {
  history.scrollRestoration = "manual"
  restoreScroll()
  addEventListener("popstate", () => {
    changeTo(read())
    restoreScroll()
  })
  addEventListener("click", (event) => {
    const href = event.target instanceof Element && event.target.closest("a")?.getAttribute("href")
    const isPlain = !(event.defaultPrevented || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey)
    if (!href || !isPlain || !/^#?\/(?:projects\/|$)/.test(href)) return
    event.preventDefault()
    navigate(href.replace(/^#/, ""))
  })
}

/** Draws a component again only when its own part of the address changes, so typing a search redraws little. */
export function useLocation<Part extends string | undefined>(partOf: (location: URL) => Part): Part {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0)
  const part = partOf(current)
  const hasChanged = useRef((): boolean => false)
  hasChanged.current = () => partOf(current) !== part
  useLayoutEffect(() => {
    const listener = (): void => (hasChanged.current() ? redraw() : undefined)
    listeners.add(listener)
    listener()
    return () => listeners.delete(listener)
  }, [])
  return part
}

export const usePath = (): string => useLocation(({ pathname }) => pathname)

export const useParam = (name: string): string | undefined =>
  useLocation(({ searchParams }) => searchParams.get(name) || undefined)
