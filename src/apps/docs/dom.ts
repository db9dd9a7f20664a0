/** The only way that the docs App makes elements. A string always becomes a text node, never markup. */

export type Child = Node | string | false | null | undefined | ReadonlyArray<Child>

type Attributes = Readonly<Record<string, string>>

/** A direction override in a name would reorder the text after it. */
const OVERRIDES = /[\u202a-\u202e\u2066-\u2069]/g

function nodesOf(child: Child): Array<Node | string> {
  if (!child) return []
  if (typeof child === "string") return [child.replace(OVERRIDES, "")]
  return child instanceof Node ? [child] : child.flatMap(nodesOf)
}

export function fill<Parent extends Element>(parent: Parent, ...children: ReadonlyArray<Child>): Parent {
  parent.replaceChildren(...nodesOf(children))
  return parent
}

/** `attributes` may be just the class. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes | string,
  ...children: ReadonlyArray<Child>
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag)
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes))
    element.setAttribute(name, value)
  return fill(element, children)
}

export const waiting = (text: string): HTMLElement => h("p", { class: "notice", role: "status" }, text)

export const problem = (text: string): HTMLElement => h("p", { class: "notice problem", role: "alert" }, text)

export const main: HTMLElement = document.querySelector("main") ?? document.body
