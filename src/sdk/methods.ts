import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Record from "effect/Record"
import type { Failure } from "../domain/errors.js"

/** Turns a generated table of contracts into typed methods, so that a new tool needs no change here. */

/** Keyed by tool name. */
type Contracts = Readonly<
  Record<
    string,
    { readonly name: string; readonly input: { readonly Type: unknown }; readonly output: { readonly Type: unknown } }
  >
>

type CamelCase<Name> = Name extends `${infer Head}_${infer Tail}`
  ? CamelCase<`${Head}${Capitalize<Tail>}`>
  : Name extends `${infer Head}.${infer Tail}`
    ? CamelCase<`${Head}${Capitalize<Tail>}`>
    : Name

const camelCase = (name: string): string => name.replace(/[_.](.)/g, (_, letter: string) => letter.toUpperCase())

export interface CallOptions {
  /** Aborting stops the call, which rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined
}

/** The input may be left out where none of its fields is required. */
type Method<Input, Rest extends ReadonlyArray<unknown>, Result> =
  Record<never, never> extends Input
    ? (input?: Input, ...rest: Rest) => Result
    : (input: Input, ...rest: Rest) => Result

export type EffectMethods<Tools extends Contracts> = {
  readonly [Name in keyof Tools as CamelCase<Name>]: Method<
    Tools[Name]["input"]["Type"],
    [],
    Effect.Effect<Tools[Name]["output"]["Type"], Failure>
  >
}

export type PromiseMethods<Tools extends Contracts> = {
  readonly [Name in keyof Tools as CamelCase<Name>]: Method<
    Tools[Name]["input"]["Type"],
    [options?: CallOptions],
    Promise<Tools[Name]["output"]["Type"]>
  >
}

/** `call` must hold each tool to its contract: the methods' types rest on that. */
export const effectMethods = <Tools extends Contracts>(
  contracts: Tools,
  call: (tool: string, input: unknown) => Effect.Effect<unknown, Failure>
): EffectMethods<Tools> =>
  Record.mapEntries(contracts as Contracts, ({ name }) => [
    camelCase(name),
    (input: unknown = {}) => call(name, input)
  ]) as EffectMethods<Tools>

/** Rejects with the failure itself, where `Effect.runPromise` would wrap it and defeat `instanceof`. */
export async function toPromise<A, E>(work: Effect.Effect<A, E>, { signal }: CallOptions = {}): Promise<A> {
  signal?.throwIfAborted()
  const exit = await Effect.runPromiseExit(work, signal && { signal })
  if (Exit.isSuccess(exit)) return exit.value
  signal?.throwIfAborted()
  throw Cause.originalError(Cause.squash(exit.cause))
}

export const promiseMethods = <Tools extends Contracts>(methods: EffectMethods<Tools>): PromiseMethods<Tools> =>
  Record.map(
    methods as Record<string, (input: unknown) => Effect.Effect<unknown, Failure>>,
    (method) => (input: unknown, options?: CallOptions) => toPromise(method(input), options)
  ) as PromiseMethods<Tools>
