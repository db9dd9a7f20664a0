import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Unauthorized } from "../domain/errors.js"
import { Catalog } from "../records/catalog/Catalog.js"
import { isUsable, keyFor } from "../records/catalog/keys.js"
import { Auth, type Credentials } from "./Auth.js"
import type { Identity } from "./Caller.js"

const keyHolder = (token: string) =>
  Effect.map(keyFor(token), (key): Identity | undefined =>
    key && isUsable(key)
      ? {
          scopes: new Set(key.scopes.split(" ")),
          account: key.prefix,
          member: { organizationId: key.organizationId, name: key.name ?? `key ${key.prefix}` }
        }
      : undefined
  )

/** Nothing is cached, so a revoked token fails at once on every replica. */
const authenticate = Effect.fnUntraced(function* ({ token, address }: Credentials) {
  if (token === undefined) return { scopes: null, account: address }
  return (yield* keyHolder(token)) ?? (yield* new Unauthorized({ tokenSent: true }))
})

/** Tokens that the catalog knows. A request without one is anonymous. */
export const catalogAuth: Layer.Layer<Auth, never, Catalog> = Layer.effect(
  Auth,
  Effect.map(Catalog, (catalog) => ({
    authenticate: (credentials) => Effect.provideService(authenticate(credentials), Catalog, catalog)
  }))
)
