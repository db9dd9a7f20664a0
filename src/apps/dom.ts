/** The only way that the Apps make elements. A string always becomes a text node, never markup. */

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

function described<Made extends Element>(element: Made, attributes: Attributes): Made {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value)
  return element
}

/** `attributes` may be just the class. */
export const h = <Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes | string,
  ...children: ReadonlyArray<Child>
): HTMLElementTagNameMap[Tag] =>
  fill(
    described(document.createElement(tag), typeof attributes === "string" ? { class: attributes } : attributes),
    children
  )

export const svg = (tag: string, attributes: Attributes, ...children: ReadonlyArray<Child>): Element =>
  fill(described(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), children)

/** Sets custom properties, which the page's policy allows where it forbids a style attribute. */
export function placed(element: HTMLElement, values: Readonly<Record<string, number>>): HTMLElement {
  for (const [name, value] of Object.entries(values)) element.style.setProperty(`--${name}`, String(value))
  return element
}

export const waiting = (text: string): HTMLElement => h("p", { class: "notice", role: "status" }, text)

export const problem = (text: string): HTMLElement => h("p", { class: "notice problem", role: "alert" }, text)

export const main: HTMLElement = document.querySelector("main") ?? document.body
