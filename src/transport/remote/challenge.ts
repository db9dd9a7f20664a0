import type { Challenge } from "../mcp-endpoint.js"

export const RESOURCE_METADATA = "/.well-known/oauth-protected-resource"

/** RFC 6750's challenge, pointing to RFC 9728's metadata. A request that sent no token gets no error code. */
export const challengeFor =
  (publicUrl: string): Challenge =>
  (failure, scope) => {
    const fields = {
      resource_metadata: `${publicUrl}${RESOURCE_METADATA}/api/mcp`,
      error: failure._tag === "Forbidden" ? "insufficient_scope" : failure.tokenSent ? "invalid_token" : undefined,
      scope: failure._tag === "Forbidden" ? failure.scope : scope
    }
    return `Bearer ${Object.entries(fields)
      .flatMap(([name, value]) => (value ? [`${name}="${value}"`] : []))
      .join(", ")}`
  }
