/** The App's side of MCP Apps: JSON-RPC with the host over postMessage. The official class alone would be 225 KB. */

declare const VERSION: string

export interface ToolResult {
  readonly content?: ReadonlyArray<{ readonly text?: string }>
  readonly structuredContent?: unknown
  readonly isError?: boolean
  readonly _meta?: Readonly<Record<string, unknown>>
}

interface HostContext {
  readonly theme?: string
}

interface Message {
  readonly jsonrpc?: string
  readonly id?: number | string
  readonly method?: string
  readonly params?: ToolResult & HostContext
  readonly result?: unknown
  readonly error?: { readonly message: string }
}

const METHOD_NOT_FOUND = -32601

const send = (message: object): void => parent.postMessage({ jsonrpc: "2.0", ...message }, "*")

const pending = new Map<Message["id"], (reply: Message) => void>()
let lastId = 0

export const request = <Result>(method: string, params: object): Promise<Result> =>
  new Promise((resolve, reject) => {
    pending.set(++lastId, ({ result, error }) => (error ? reject(new Error(error.message)) : resolve(result as Result)))
    send({ id: lastId, method, params })
  })

export const failedResult = (text: string): ToolResult => ({ isError: true, content: [{ text }] })

/** A tool's output, or an error with its own words. Some hosts pass on only the text block, which is the same JSON. */
export function outputOf<Output>({ isError, structuredContent, content = [] }: ToolResult): Output {
  const text = content.map((block) => block.text ?? "").join("\n")
  if (isError) throw new Error(text || "The tool failed, and gave no reason.")
  if (!structuredContent && !text.startsWith("{")) throw new Error("The host sent no result that this page can show.")
  return (structuredContent ?? JSON.parse(text)) as Output
}

export const messageOf = (cause: unknown): string => (cause instanceof Error ? cause.message : String(cause))

function follow({ theme }: HostContext = {}): void {
  if (theme) document.documentElement.dataset.theme = theme
}

function reportSize(): void {
  const height = Math.ceil(document.body.getBoundingClientRect().height)
  send({ method: "ui/notifications/size-changed", params: { width: innerWidth, height } })
}

export async function connect(name: string, onResult: (result: ToolResult) => void): Promise<void> {
  addEventListener("message", ({ source, data }: MessageEvent<Message | null>) => {
    if (source !== parent || data?.jsonrpc !== "2.0") return
    const { id, method, params } = data
    if (method === undefined) {
      pending.get(id)?.(data)
      pending.delete(id)
    } else if (method === "ui/notifications/tool-result") onResult(params ?? {})
    else if (method === "ui/notifications/tool-cancelled") onResult(failedResult("The call was cancelled."))
    else if (method === "ui/notifications/host-context-changed") follow(params)
    else if (method === "ping" || method === "ui/resource-teardown") send({ id, result: {} })
    else if (id !== undefined) send({ id, error: { code: METHOD_NOT_FOUND, message: "Method not found" } })
  })
  const { hostContext } = await request<{ readonly hostContext?: HostContext }>("ui/initialize", {
    appInfo: { name, version: VERSION },
    appCapabilities: {},
    protocolVersion: "2026-01-26"
  })
  follow(hostContext)
  send({ method: "ui/notifications/initialized", params: {} })
  new ResizeObserver(reportSize).observe(document.body)
}
