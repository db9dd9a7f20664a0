import { request } from "node:http"
import { text } from "node:stream/consumers"

/** A raw request. Unlike `fetch`, it lets a test choose `Host` and `Origin`. */
export const send = (url, { method = "POST", headers = {}, body } = {}) =>
  new Promise((resolve, reject) => {
    request(url, { method, headers, agent: false }, async (response) => {
      const raw = await text(response)
      const json = () => JSON.parse(/^data: (.*)$/m.exec(raw)?.[1] ?? raw)
      resolve({ status: response.statusCode, headers: response.headers, text: raw, json })
    })
      .on("error", reject)
      .end(typeof body === "object" && !(body instanceof Uint8Array) ? JSON.stringify(body) : body)
  })

const JSON_HEADERS = { "content-type": "application/json", accept: "application/json, text/event-stream" }

export const bearer = (token) => (token ? { authorization: `Bearer ${token}` } : {})

/** A request as a 2025 client sends it. */
export const legacy = (method, params = {}, headers = {}) => ({
  headers: { ...JSON_HEADERS, ...headers },
  body: { jsonrpc: "2.0", id: 1, method, params }
})

/** A request in MCP 2026-07-28. */
export function modern(method, params = {}, headers = {}) {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": headers["mcp-protocol-version"] ?? "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {}
  }
  const name = params.name ?? params.uri
  const routing = { "mcp-protocol-version": "2026-07-28", "mcp-method": method, ...(name && { "mcp-name": name }) }
  return legacy(method, { ...params, _meta }, { ...routing, ...headers })
}
