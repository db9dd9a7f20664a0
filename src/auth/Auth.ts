import { hash, timingSafeEqual } from "node:crypto"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Unauthorized, type Unavailable } from "../domain/errors.js"
import { type Identity, LOCAL_SCOPES } from "./Caller.js"

export interface Credentials {
  readonly token: string | undefined
  readonly address: string
}

/** Hashed first, because the comparison needs equal lengths and must not reveal ours. */
const sameSecret = (a: string, b: string): boolean =>
  timingSafeEqual(hash("sha256", a, "buffer"), hash("sha256", b, "buffer"))

/** Turns an HTTP request's credentials into a caller. */
export class Auth extends Context.Tag("evalwitness/Auth")<
  Auth,
  { readonly authenticate: (credentials: Credentials) => Effect.Effect<Identity, Unauthorized | Unavailable> }
>() {
  /** One token for everyone, or none: whoever gets in may read the whole project. */
  static readonly sharedToken = (expected: string | undefined): Layer.Layer<Auth> =>
    Layer.succeed(Auth, {
      authenticate: ({ token, address }) =>
        expected === undefined || sameSecret(token ?? "", expected)
          ? Effect.succeed({ scopes: LOCAL_SCOPES, account: expected === undefined ? address : "token" })
          : new Unauthorized({ tokenSent: token !== undefined })
    })
}
