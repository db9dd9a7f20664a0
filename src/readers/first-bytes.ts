import { closeSync, openSync, readSync } from "node:fs"

/** Fewer than `length` if the file is shorter. */
export function firstBytes(path: string, length: number): Buffer {
  const [descriptor, buffer] = [openSync(path, "r"), Buffer.alloc(length)]
  try {
    return buffer.subarray(0, readSync(descriptor, buffer))
  } finally {
    closeSync(descriptor)
  }
}
