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
