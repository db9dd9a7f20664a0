import type * as Effect from "effect/Effect"
import type * as Schema from "effect/Schema"
import type { Failure } from "../domain/errors.js"
import type { LimitValues } from "../domain/settings.js"
import type { Answer } from "./budget.js"

/** A tool as schema/tools/ describes it. */
export interface Contract<Input, Output> {
  readonly name: string
  readonly title: string
  readonly description: string
  /** Absent on a public tool. */
  readonly scope?: string
  /** The bytes that an answer may take when the call sets no limit. */
  readonly budget: number
  /** The setting that is the largest `limit`, where that is not fixed. */
  readonly limitSetting?: keyof LimitValues
  /** The MCP App that shows its result. */
  readonly app?: string
  readonly input: Schema.Schema<Input>
  readonly output: Schema.Schema<Output>
  readonly inputSchema: object
  readonly outputSchema: object
}

export interface Tool<R> extends Contract<unknown, object> {
  readonly handler: (input: unknown) => Effect.Effect<Answer<object>, Failure, R>
}

/** The registry decodes the input before it calls the handler, which is what makes forgetting the types safe. */
export const defineTool = <Input, Output extends object, R>(
  contract: Contract<Input, Output>,
  handler: (input: Input) => Effect.Effect<Answer<NoInfer<Output>>, Failure, R>
): Tool<R> => ({ ...contract, handler }) as unknown as Tool<R>

export interface ResourceListing {
  readonly uri: string
  readonly name: string
  readonly title: string
  readonly mimeType: string
}

/** A family of resources. `read` gives undefined for a URI that is not its own. */
export interface Resource<R> {
  readonly scope?: string
  readonly template?: {
    readonly uriTemplate: string
    readonly name: string
    readonly description: string
    readonly mimeType: string
  }
  readonly list?: Effect.Effect<ReadonlyArray<ResourceListing>, Failure, R>
  readonly read: (
    uri: string
  ) => Effect.Effect<{ readonly mimeType: string; readonly text: string }, Failure, R> | undefined
}

/** Everything that one MCP server offers. */
export interface Surface<R> {
  readonly name: string
  readonly instructions: string
  readonly tools: ReadonlyArray<Tool<R>>
  readonly resources: ReadonlyArray<Resource<R>>
}
