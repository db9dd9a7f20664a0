export type Destination = { readonly slug: string; readonly anchor: string } | { readonly url: string }

const PACKAGE = "package://root/"

/** Where a link on a page leads. Undefined for what is neither a page nor a web address, such as a source file. */
export function destinationOf(target: string, from: string): Destination | undefined {
  if (/^https?:\/\//.test(target)) return { url: target }
  const base = PACKAGE + (from === "readme" ? "README.md" : `docs/${from}.md`)
  if (!URL.canParse(target, base)) return undefined
  const { href, hash } = new URL(target, base)
  const [found, slug = "readme"] = /^package:\/\/root\/(?:README|docs\/([^#]+))\.md(?:#|$)/.exec(href) ?? []
  return found ? { slug, anchor: hash.slice(1) } : undefined
}
