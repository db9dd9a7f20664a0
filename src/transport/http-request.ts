import type { IncomingMessage } from "node:http"
import * as HttpServerRequest from "@effect/platform/HttpServerRequest"
import * as NodeHttpServerRequest from "@effect/platform-node/NodeHttpServerRequest"
import * as Effect from "effect/Effect"
import { Auth } from "../auth/Auth.js"
import { InvalidInput, LimitExceeded } from "../domain/errors.js"

export const incoming: Effect.Effect<IncomingMessage, never, HttpServerRequest.HttpServerRequest> = Effect.map(
  HttpServerRequest.HttpServerRequest,
  NodeHttpServerRequest.toIncomingMessage
)

/** The caller, by the `Authorization` header and nothing else. */
export const authenticated = Effect.gen(function* () {
  const { headers, socket } = yield* incoming
  const token = headers.authorization
    ?.replace(/^Bearer +/i, "\n")
    .split("\n")[1]
    ?.trim()
  // Any other scheme is a bad token, never an anonymous caller.
  return yield* (yield* Auth).authenticate({
    token: headers.authorization ? (token ?? "") : undefined,
    address: socket.remoteAddress ?? ""
  })
})

/** Effect's own size limit resets the connection, where a client should get a 413 that names the setting. */
export const readBody = (maxBytes: number, setting: string) =>
  Effect.flatMap(incoming, (request) =>
    Effect.async<Buffer, LimitExceeded | InvalidInput>((resume) => {
      const tooLarge = () =>
        resume(new LimitExceeded({ message: `The request is over ${maxBytes} bytes (limits.${setting}).` }))
      if (Number(request.headers["content-length"]) > maxBytes) return tooLarge()
      let chunks: Array<Buffer> = []
      let size = 0
      request.on("data", (chunk: Buffer) => {
        size += chunk.length
        if (size <= maxBytes) return void chunks.push(chunk)
        chunks = []
        tooLarge()
      })
      request.once("end", () => resume(Effect.succeed(Buffer.concat(chunks))))
      request.once("error", () => resume(new InvalidInput({ message: "The request broke off. Send it again." })))
    })
  )
