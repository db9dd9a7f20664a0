import { existsSync } from "node:fs"
import { delimiter, join } from "node:path"
import { type Browser, chromium } from "playwright-core"

const onPath = (...names: ReadonlyArray<string>): string | undefined =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync)

/** The headless shell is the same engine without the window, and opens a page in a quarter of the time. */
export const chromiumPath =
  process.env.CHROMIUM ?? onPath("chromium-headless-shell") ?? onPath("chromium", "chromium-browser")

export const firefoxPath = process.env.FIREFOX ?? onPath("firefox-esr", "firefox")

/** The system's Chromium, unable to reach anything but loopback. */
export const launchBrowser = (): Promise<Browser> =>
  chromium.launch({
    executablePath: chromiumPath ?? "chromium",
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"]
  })
