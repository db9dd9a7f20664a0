import { buildSync } from "esbuild"
import { expect, onTestFinished } from "vitest"

const HOST = `
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge"
window.open = async (html, theme) => {
  const frame = document.querySelector("iframe")
  const abilities = { serverTools: {}, openLinks: {} }
  const bridge = (window.bridge = new AppBridge(null, { name: "test", version: "1" }, abilities, { hostContext: { theme } }))
  bridge.oncalltool = (params) => callTool(params)
  bridge.onopenlink = async ({ url }) => ((window.opened = url), {})
  bridge.onsizechange = ({ height }) => (frame.style.height = height + "px")
  const ready = new Promise((resolve) => (bridge.oninitialized = resolve))
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow))
  frame.srcdoc = html
  await ready
}`

const [hostScript] = buildSync({ stdin: { contents: HOST, resolveDir: "." }, bundle: true, write: false }).outputFiles

/** A page whose test fails if it makes a request, throws, or breaks its own policy. */
export async function watchedPage(browser, options) {
  const page = await browser.newPage(options)
  const faults = []
  page.on("request", (request) => request.url().startsWith("file:") || faults.push(request.url()))
  page.on("pageerror", (error) => faults.push(error.message))
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()))
  onTestFinished(async () => {
    await page.close()
    expect(faults).toEqual([])
  })
  return page
}

/** An App in a sandboxed frame of the official host. `callTool` answers its tools/call. */
export async function hostApp(browser, html, { width = 1000, theme = "light", callTool = () => ({}) } = {}) {
  const page = await watchedPage(browser, { viewport: { width, height: 800 } })
  await page.exposeFunction("callTool", callTool)
  await page.setContent(`<body style="margin:0"><iframe sandbox="allow-scripts" style="border:0;width:100%"></iframe>`)
  await page.addScriptTag({ content: hostScript.text })
  await page.evaluate(([html, theme]) => open(html, theme), [html, theme])
  const [app] = page.mainFrame().childFrames()
  async function send(result) {
    await page.evaluate((json) => bridge.sendToolResult(JSON.parse(json)), JSON.stringify({ content: [], ...result }))
    await app.getByText("Waiting for").waitFor({ state: "detached" })
  }
  return { page, app, send }
}

export const overflowOf = (frame) =>
  frame.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth)

export const isDark = (frame) =>
  frame.evaluate(() => Number.parseInt(getComputedStyle(document.body).backgroundColor.slice(4), 10) < 128)
