import type { Draft } from "../domain/run.js"
import { type FileFacts, type ReadOptions, Refusal } from "./reader.js"

export async function readInspectArchive(_path: string, _file: FileFacts, _options: ReadOptions): Promise<Draft> {
  throw new Refusal("it is a zip archive, which can't be read yet.")
}
