import * as Effect from "effect/Effect"

/** Keeps the last `capacity` results. A key must name everything that its result depends on, so none goes stale. */
export function remembering<Value>(capacity: number) {
  const results = new Map<string, Value>()
  return <E, R>(key: ReadonlyArray<unknown>, work: Effect.Effect<Value, E, R>): Effect.Effect<Value, E, R> =>
    Effect.suspend(() => {
      const name = JSON.stringify(key)
      if (results.has(name)) return Effect.succeed(results.get(name) as Value)
      return Effect.tap(work, (result) => {
        const [oldest = name] = results.set(name, result).keys()
        if (results.size > capacity) results.delete(oldest)
      })
    })
}
