import { createServer } from "node:http"
import * as HttpMiddleware from "@effect/platform/HttpMiddleware"
import type * as HttpServer from "@effect/platform/HttpServer"
import * as NodeHttpServer from "@effect/platform-node/NodeHttpServer"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { messageOf, Unavailable } from "../domain/errors.js"
import { asObject } from "../domain/loose-json.js"
import type { Address } from "./address.js"

/** Binds exactly this address: no other port is tried. */
export const listen = ({ host, port }: Address): Effect.Effect<HttpServer.HttpServer, Unavailable, Scope.Scope> =>
  NodeHttpServer.make(createServer, { host, port }).pipe(
    Effect.mapError(({ cause }) => {
      const taken = asObject(cause).code === "EADDRINUSE"
      return new Unavailable({
        message: taken
          ? `Port ${port} is taken. Stop what uses it, or pass another --port.`
          : `Could not listen on ${host}:${port} (${messageOf(cause)}). Check --host and --port.`
      })
    })
  )

export const untraced = HttpMiddleware.withTracerDisabledWhenEffect(() => true)
