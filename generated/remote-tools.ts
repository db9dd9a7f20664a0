// Written by `npm run generate`. Edit schema/ or scripts/generator/ instead.
import * as Schema from "effect/Schema"
import * as K from "./keywords.js"
import { Cut } from "./common.js"

export interface DocsSearchInput {
  /** Words that must all appear, in any case. At most 200 characters. */
  readonly query: string
  /** 1 to 20 (default 10). */
  readonly limit?: number | undefined
}

export const DocsSearchInput: Schema.Schema<DocsSearchInput> = K.struct("error", {
  query: K.text({ minLength: 1, maxLength: 200 }),
  limit: Schema.optional(K.number({ integer: true, minimum: 1, maximum: 20 }))
})

export interface DocsSearchOutput {
  readonly query: string
  /** Best first. */
  readonly results: ReadonlyArray<{
    readonly slug: string
    readonly title: string
    readonly excerpt: string
    readonly uri: string
  }>
  /** How many pages match. */
  readonly total: number
  readonly cut?: Cut | undefined
  readonly explanation: string
  readonly deepLink: string
}

export const DocsSearchOutput: Schema.Schema<DocsSearchOutput> = K.struct("preserve", {
  query: K.anyText,
  results: K.list(K.struct("preserve", { slug: K.anyText, title: K.anyText, excerpt: K.anyText, uri: K.anyText })),
  total: K.number({ integer: true }),
  cut: Schema.optional(Cut),
  explanation: K.anyText,
  deepLink: K.anyText
})

export const contracts = {
  "docs.search": {
    input: DocsSearchInput,
    output: DocsSearchOutput,
    name: "docs.search",
    title: "Search the documentation",
    description:
      "The pages of evalwitness's documentation that have every word of the query, best first, each with an excerpt. It searches no runs.",
    scope: "eval:read",
    budget: 40000,
    inputSchema: {
      type: "object",
      properties: {
        query: {
          description: "Words that must all appear, in any case. At most 200 characters.",
          type: "string",
          minLength: 1,
          maxLength: 200
        },
        limit: { description: "1 to 20 (default 10).", type: "integer", minimum: 1, maximum: 20, default: 10 }
      },
      required: ["query"],
      additionalProperties: false
    },
    outputSchema: {
      type: "object",
      properties: {
        query: { type: "string" },
        results: {
          description: "Best first.",
          type: "array",
          items: {
            type: "object",
            properties: {
              slug: { type: "string" },
              title: { type: "string" },
              excerpt: { type: "string" },
              uri: { type: "string" }
            },
            required: ["slug", "title", "excerpt", "uri"]
          }
        },
        total: { description: "How many pages match.", type: "integer" },
        cut: {
          description: "Present when the result was shortened: what is missing and how to get it.",
          type: "string"
        },
        explanation: { type: "string" },
        deepLink: { type: "string" }
      },
      required: ["query", "results", "total", "explanation", "deepLink"]
    }
  }
}
