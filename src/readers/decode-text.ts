import { getEncoding } from "encoding-sniffer/sniffer"

/** UTF-8, unless a byte-order mark or an XML declaration says otherwise. */
export const encodingOf = (start: Uint8Array): string => getEncoding(start, { defaultEncoding: "utf-8", maxBytes: 100 })

export const decodeText = (bytes: Uint8Array): string => new TextDecoder(encodingOf(bytes)).decode(bytes)
