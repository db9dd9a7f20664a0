import { randomUUID } from "node:crypto"
import { readdirSync, readFileSync, rmSync } from "node:fs"
import { mkdir, open, rename, rm, writeFile } from "node:fs/promises"
import { dirname, join } from "node:path"
import * as Effect from "effect/Effect"
import { messageOf, Unavailable } from "../domain/errors.js"
import { asObject } from "../domain/loose-json.js"
import { decodeText } from "../readers/decode-text.js"

export const isMissing = (error: unknown): boolean => ["ENOENT", "ENOTDIR"].includes(String(asObject(error).code))

export const readText = (path: string): string => decodeText(readFileSync(path))

/** A folder that doesn't exist has no names. */
export function namesIn(folder: string): Array<string> {
  try {
    return readdirSync(folder)
  } catch (error) {
    if (isMissing(error)) return []
    throw error
  }
}

export const cannotWrite = (path: string, cause: unknown): Unavailable =>
  new Unavailable({
    message: `Could not write ${path} (${messageOf(cause)}). Check that the folder is writable and the disk has room.`
  })

const TEMPORARY = ".tmp-"

/** Removes what `writeAtomically` was in the middle of writing. */
export function removeTemporaries(folder: string): void {
  for (const name of namesIn(folder)) if (name.startsWith(TEMPORARY)) rmSync(join(folder, name))
}

/** Readers see the old file or the whole new one, even after a crash. */
export const writeAtomically = (
  path: string,
  content: string | Iterable<string>,
  mode?: number
): Effect.Effect<void, Unavailable> =>
  Effect.tryPromise({
    try: async () => {
      const temporary = join(dirname(path), TEMPORARY + randomUUID())
      await mkdir(dirname(path), { recursive: true })
      try {
        const file = await open(temporary, "wx", mode)
        await writeFile(file, content)
          .then(() => file.sync())
          .finally(() => file.close())
        await rename(temporary, path)
      } finally {
        await rm(temporary, { force: true })
      }
    },
    catch: (cause) => cannotWrite(path, cause)
  }).pipe(Effect.uninterruptible)
