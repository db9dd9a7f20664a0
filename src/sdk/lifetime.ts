/// <reference lib="esnext.disposable" preserve="true" />
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Scope from "effect/Scope"
import { Unavailable } from "../domain/errors.js"
import { toPromise } from "./methods.js"

export interface Closable extends AsyncDisposable {
  /** Stops the calls under way and releases everything. Closing twice is harmless. */
  readonly close: () => Promise<void>
}

/** Runs a call inside a scope, so that none outlives what it uses or opens it again. */
export const whileOpen = <A, E>(
  scope: Scope.Scope,
  noun: string,
  call: Effect.Effect<A, E>
): Effect.Effect<A, E | Unavailable> =>
  Effect.acquireUseRelease(Effect.forkIn(Effect.interruptible(call), scope), Fiber.await, Fiber.interrupt).pipe(
    Effect.flatMap(
      (exit): Effect.Effect<A, E | Unavailable> =>
        Exit.isInterrupted(exit) ? new Unavailable({ message: `This ${noun} was closed. Open it again.` }) : exit
    )
  )

/** Opens a scoped resource for a caller without Effect, who ends the scope with `close()` or `await using`. */
export async function openClosable<A extends object, E>(open: Effect.Effect<A, E, Scope.Scope>): Promise<A & Closable> {
  const scope = Effect.runSync(Scope.make())
  const release = Effect.runSync(Effect.cached(Scope.close(scope, Exit.void)))
  const close = (): Promise<void> => toPromise(release)
  const opened = await toPromise(Effect.onError(Scope.extend(open, scope), () => release))
  return { ...opened, close, [Symbol.asyncDispose]: close }
}
