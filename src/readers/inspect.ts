import type { JsonReader, ReadOptions } from "./reader.js"

export const inspectReader = (_options: ReadOptions): JsonReader => ({ items: {}, finish: () => undefined })
