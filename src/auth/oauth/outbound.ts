import { lookup } from "node:dns/promises"
import { BlockList, isIP, isIPv6 } from "node:net"
import * as Context from "effect/Context"

/** The server fetches one thing, a client's metadata document or keys, from an address that a stranger chose. */

export interface Network {
  readonly resolve: (hostname: string) => Promise<ReadonlyArray<string>>
  readonly fetch: typeof fetch
}

export class Outbound extends Context.Reference<Outbound>()("evalwitness/Outbound", {
  defaultValue: (): Network => ({
    resolve: async (hostname) => (await lookup(hostname, { all: true })).map(({ address }) => address),
    fetch
  })
}) {}

const NOT_PUBLIC = new BlockList()
for (const range of [
  ...["0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12", "192.0.0.0/24"],
  ...["192.168.0.0/16", "198.18.0.0/15", "224.0.0.0/3", "::/96", "64:ff9b::/32", "2002::/16", "fc00::/6"]
]) {
  const [network = "", bits] = range.split("/")
  NOT_PUBLIC.addSubnet(network, Number(bits), isIPv6(network) ? "ipv6" : "ipv4")
}

/**
 * Refuses before any connection is made. oidc-provider looks again at the address that it reached, in case the name
 * has changed its answer since.
 */
export const publicFetch =
  ({ resolve, fetch }: Network): Network["fetch"] =>
  async (target, options) => {
    const { protocol, hostname } = new URL(target instanceof Request ? target.url : target)
    const host = hostname.replace(/^\[|\]$/g, "")
    const addresses = isIP(host) ? [host] : await resolve(host)
    if (
      protocol !== "https:" ||
      addresses.some((address) => NOT_PUBLIC.check(address, isIPv6(address) ? "ipv6" : "ipv4"))
    )
      throw new Error("only public https addresses are fetched")
    return fetch(target, { ...options, redirect: "manual" })
  }
