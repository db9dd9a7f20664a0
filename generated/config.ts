// Written by `npm run generate`. Edit schema/ or scripts/generator/ instead.
import * as Schema from "effect/Schema"
import * as K from "./keywords.js"

export interface LimitSettings {
  /** A runner's file. */
  readonly maxFileBytes?: number | undefined
  /** An archive, unpacked. */
  readonly maxUnpackedBytes?: number | undefined
  /** Nesting of JSON or XML. */
  readonly maxDepth?: number | undefined
  /** An MCP request over HTTP. */
  readonly maxRequestBytes?: number | undefined
  /** Any tool call. */
  readonly callTimeoutMs?: number | undefined
  /** MCP calls over HTTP, for each token, or each address without one. */
  readonly callsPerMinute?: number | undefined
  /** A SQL query's time. */
  readonly sqlTimeoutMs?: number | undefined
  /** The memory that a SQL query may take. */
  readonly sqlMaxMemoryBytes?: number | undefined
  /** The rows that a SQL query returns. */
  readonly sqlMaxRows?: number | undefined
  /** A SQL query's rows, as JSON. */
  readonly sqlMaxResultBytes?: number | undefined
}

export const LimitSettings: Schema.Schema<LimitSettings> = K.struct("error", {
  maxFileBytes: Schema.optional(K.number({ integer: true, minimum: 1 })),
  maxUnpackedBytes: Schema.optional(K.number({ integer: true, minimum: 1 })),
  maxDepth: Schema.optional(K.number({ integer: true, minimum: 1, maximum: 1000 })),
  maxRequestBytes: Schema.optional(K.number({ integer: true, minimum: 1 })),
  callTimeoutMs: Schema.optional(K.number({ integer: true, minimum: 1 })),
  callsPerMinute: Schema.optional(K.number({ integer: true, minimum: 1 })),
  sqlTimeoutMs: Schema.optional(K.number({ integer: true, minimum: 1 })),
  sqlMaxMemoryBytes: Schema.optional(K.number({ integer: true, minimum: 1 })),
  sqlMaxRows: Schema.optional(K.number({ integer: true, minimum: 1 })),
  sqlMaxResultBytes: Schema.optional(K.number({ integer: true, minimum: 1 }))
})

/** How Inspect's scores become outcomes. */
export interface InspectSettings {
  /** The one scorer that decides an outcome. Default: all of them. */
  readonly scorer?: string | undefined
  /** The score that passes. Default: 1. */
  readonly threshold?: number | undefined
  /** Which way is better. Default: higher. */
  readonly direction?: "higher" | "lower" | undefined
}

export const InspectSettings: Schema.Schema<InspectSettings> = K.struct("error", {
  scorer: Schema.optional(K.text({ minLength: 1 })),
  threshold: Schema.optional(K.number()),
  direction: Schema.optional(K.oneOf("higher", "lower"))
})

/** evalwitness.json. Every key is optional. */
export interface Config {
  readonly $schema?: string | undefined
  /** reeval's history folder, relative to the project. */
  readonly historyDir?: string | undefined
  /** Globs of results files to read in place, relative to the project. Default: logs/*.eval. */
  readonly sources?: ReadonlyArray<string> | undefined
  readonly inspect?: InspectSettings | undefined
  readonly limits?: LimitSettings | undefined
}

export const Config: Schema.Schema<Config> = K.struct("error", {
  $schema: Schema.optional(K.anyText),
  historyDir: Schema.optional(K.text({ minLength: 1 })),
  sources: Schema.optional(K.list(K.text({ minLength: 1 }))),
  inspect: Schema.optional(InspectSettings),
  limits: Schema.optional(LimitSettings)
})
