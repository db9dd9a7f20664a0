import type { Draft } from "../domain/run.js"
import { type FileFacts, type ReadOptions, Refusal } from "./reader.js"

export async function readJunit(_text: AsyncIterable<string>, _file: FileFacts, _options: ReadOptions): Promise<Draft> {
  throw new Refusal("it is XML, which can't be read yet.")
}
