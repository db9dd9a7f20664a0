import { expect, it, onTestFinished } from "vitest"
import { legacy, modern, send } from "../support/http.js"
import { testServer } from "../support/remote.js"

it("publishes a card that leads to the live server, and grants nothing", async () => {
  const server = await testServer()
  onTestFinished(server.close)
  const { name: organization } = await server.organization()
  const get = (url) => send(url, { method: "GET" })

  const reply = await get(`${server.url}/.well-known/mcp/server-card.json`)
  const card = reply.json()
  expect((await get(`${server.url}/api/mcp/server-card`)).json()).toEqual(card)
  expect(card.name).toBe("1.0.0.127/evalwitness")
  expect(card.description).toMatch(/^.{1,100}$/)
  expect(reply.text).not.toContain(organization)
  expect((await get(card.websiteUrl)).text).toContain("server-card.json")

  const [{ type, url, supportedProtocolVersions }] = card.remotes
  expect([type, url]).toEqual(["streamable-http", `${server.url}/api/mcp`])
  const [newest, protocolVersion] = supportedProtocolVersions
  const clientInfo = { name: "test", version: "1" }
  const opened = await send(url, legacy("initialize", { protocolVersion, capabilities: {}, clientInfo }))
  expect(opened.json().result).toMatchObject({ protocolVersion, serverInfo: { version: card.version } })
  expect((await send(url, modern("server/discover"))).json().result.supportedVersions).toContain(newest)
  expect((await send(url, modern("tools/call", { name: "project.inspect", arguments: {} }))).status).toBe(401)
})

it("lets another site's page read the card, and nothing else", async () => {
  const server = await testServer()
  onTestFinished(server.close)
  const accept = "application/mcp-server-card+json"
  const fromPage = (method, path, more) =>
    send(server.url + path, { method, headers: { origin: "https://directory.example", accept, ...more } })
  const open = { "access-control-allow-origin": "*", "access-control-allow-methods": "GET" }

  for (const path of ["/.well-known/mcp/server-card.json", "/api/mcp/server-card"]) {
    expect(await fromPage("GET", path)).toMatchObject({ status: 200, headers: { ...open, "content-type": accept } })
    expect(await fromPage("OPTIONS", path)).toMatchObject({ status: 204, headers: open })
    expect((await fromPage("GET", path, { host: "rebound.example" })).status).toBe(403)
  }
  for (const path of ["/api/mcp", "/api/mcp/docs", "/api/mcp/tools", "/oauth/token"])
    expect((await fromPage("POST", path)).status, path).toBe(403)
})
