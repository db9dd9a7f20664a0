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

/** evalwitness.json. Every key is optional. */
export interface Config {
  readonly $schema?: string | undefined
  /** reeval's history folder, relative to the project. */
  readonly historyDir?: string | undefined
  readonly limits?: LimitSettings | undefined
}

export const Config: Schema.Schema<Config> = K.struct("error", {
  $schema: Schema.optional(K.anyText),
  historyDir: Schema.optional(K.text({ minLength: 1 })),
  limits: Schema.optional(LimitSettings)
})
