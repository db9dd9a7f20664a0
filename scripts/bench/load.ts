import { connect } from "node:net"

export interface Load {
  readonly url: string
  readonly tool: string
  readonly input: object
  readonly token?: string
}

const CONNECTIONS = 16

function requestText({ url, tool, input, token }: Load): string {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {}
  }
  const body = JSON.stringify({
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name: tool, arguments: input, _meta }
  })
  const { pathname, host } = new URL(url)
  const headers = [
    `POST ${pathname} HTTP/1.1`,
    `host: ${host}`,
    "content-type: application/json",
    "accept: application/json, text/event-stream",
    "mcp-protocol-version: 2026-07-28",
    "mcp-method: tools/call",
    `mcp-name: ${tool}`,
    ...(token ? [`authorization: Bearer ${token}`] : []),
    `content-length: ${Buffer.byteLength(body)}`
  ]
  return `${headers.join("\r\n")}\r\n\r\n${body}`
}

function isWhole(reply: string): boolean {
  const bodyAt = reply.indexOf("\r\n\r\n") + 4
  const length = /content-length: (\d+)/i.exec(reply.slice(0, bodyAt))?.[1]
  return length ? reply.length >= bodyAt + Number(length) : reply.endsWith("\r\n0\r\n\r\n")
}

/** Calls a second on loopback. It uses bare sockets, since an HTTP client would take the server's share of the machine. */
export async function callsPerSecond(load: Load, seconds: number): Promise<number> {
  const [request, end] = [requestText(load), performance.now() + seconds * 1000]
  let answered = 0
  const caller = () =>
    new Promise<void>((resolve, reject) => {
      const socket = connect(Number(new URL(load.url).port), "127.0.0.1")
        .setEncoding("latin1")
        .on("error", reject)
      let reply = ""
      socket.write(request)
      socket.on("data", (text) => {
        reply += text
        if (!isWhole(reply)) return
        if (!reply.startsWith("HTTP/1.1 200") || !reply.includes('"content"') || reply.includes('"isError":true'))
          return reject(new Error(reply))
        reply = ""
        if (performance.now() > end) return void socket.end(resolve)
        answered++
        socket.write(request)
      })
    })
  await Promise.all(Array.from({ length: CONNECTIONS }, caller))
  return answered / seconds
}
