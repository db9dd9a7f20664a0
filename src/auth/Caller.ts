import * as Context from "effect/Context"

export interface Identity {
  /** Null for a caller without a token, who may only see what is public. */
  readonly scopes: ReadonlySet<string> | null
  /** What rate limits are counted by. Null for the user's own process, which has none. */
  readonly account: string | null
}

/** Who is asking. The registry requires it, so a transport that skips authentication doesn't compile. */
export class Caller extends Context.Tag("evalwitness/Caller")<Caller, Identity>() {}

export const LOCAL_SCOPES: ReadonlySet<string> = new Set(["runs:read"])

/** The user who started this process: on stdio, on the command line or through the SDK. */
export const OWNER: Identity = { scopes: LOCAL_SCOPES, account: null }
