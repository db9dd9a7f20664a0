import * as Effect from "effect/Effect"

const stopSignal: Effect.Effect<void> = Effect.async((resume) => {
  const stop = (): void => resume(Effect.void)
  process.once("SIGINT", stop).once("SIGTERM", stop)
})

/** Being told to stop is how a server normally ends, so it closes what it opened and succeeds. */
export const untilStopped = <E, R>(server: Effect.Effect<void, E, R>): Effect.Effect<void, E, R> =>
  Effect.raceFirst(stopSignal, server)
