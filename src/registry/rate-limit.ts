const MINUTE = 60_000

/** Counts calls in each minute, and gives the seconds to wait, or 0. Counts are dropped when the minute ends. */
export function perMinuteLimit(limit: number): (account: string, now: number) => number {
  const calls = new Map<string, number>()
  let windowEnd = 0
  return (account, now) => {
    if (now >= windowEnd) {
      calls.clear()
      windowEnd = now + MINUTE
    }
    const made = (calls.get(account) ?? 0) + 1
    calls.set(account, made)
    return made > limit ? Math.ceil((windowEnd - now) / 1000) : 0
  }
}
