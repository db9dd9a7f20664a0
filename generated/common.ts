// Written by `npm run generate`. Edit schema/ or scripts/generator/ instead.
import * as Schema from "effect/Schema"
import * as K from "./keywords.js"

/** What may make this answer incomplete, such as a skipped file. */
export type Warnings = ReadonlyArray<string>

export const Warnings: Schema.Schema<Warnings> = K.list(K.anyText)

/** Present when the result was shortened: what is missing and how to get it. */
export type Cut = string

export const Cut: Schema.Schema<Cut> = K.anyText
