import * as Args from "@effect/cli/Args"
import * as HelpDoc from "@effect/cli/HelpDoc"
import * as Options from "@effect/cli/Options"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { InvalidInput } from "../domain/errors.js"

/** Flags and arguments as the commands want them: described, and undefined when left out. */

const optional = <Value>(option: Options.Options<Value>, description: string): Options.Options<Value | undefined> =>
  option.pipe(Options.withDescription(description), Options.optional, Options.map(Option.getOrUndefined))

export const textFlag = (name: string, placeholder: string, description: string): Options.Options<string | undefined> =>
  optional(Options.withPseudoName(Options.text(name), placeholder), description)

export const requiredFlag = (name: string, placeholder: string, description: string): Options.Options<string> =>
  Options.text(name).pipe(Options.withPseudoName(placeholder), Options.withDescription(description))

export const numberFlag = (name: string, description: string): Options.Options<number | undefined> =>
  optional(Options.withPseudoName(Options.integer(name), "N"), description)

export const choiceFlag = <const Choice extends string>(
  name: string,
  choices: readonly [Choice, ...Array<Choice>],
  description: string
): Options.Options<Choice | undefined> => optional(Options.choice(name, choices), description)

export const switchFlag = (name: string, description: string): Options.Options<boolean> =>
  Options.withDescription(Options.boolean(name), description)

/** The parser would take a misspelt flag for an argument. */
export const argument = (name: string, description: string): Args.Args<string> =>
  Args.text({ name }).pipe(
    Args.withDescription(description),
    Args.mapEffect((value) =>
      /^--?[a-z][\w-]*(?:=|$)/i.test(value)
        ? Effect.fail(HelpDoc.p(`Unknown flag ${value.split("=")[0]}.`))
        : Effect.succeed(value)
    )
  )

export const optionalArgument = (name: string, description: string): Args.Args<string | undefined> =>
  argument(name, description).pipe(Args.optional, Args.map(Option.getOrUndefined))

export const RUN_FORMS = "latest (the default), latest~N, a run id or its start, or a git ref."

export const json = switchFlag("json", "Print the result as JSON, uncut.")

export const projectFlags = {
  project: textFlag("project", "DIR", "The project's folder. Default: the nearest one upward with a config or runs."),
  config: textFlag("config", "FILE", "An evalwitness.json or a reeval config."),
  historyDir: textFlag("history-dir", "DIR", "reeval's history folder.")
}

/** The variable EVALWITNESS_<name>, which stands in for a flag. An empty one is unset. */
export const variable = (name: string): string | undefined => process.env[`EVALWITNESS_${name}`]?.trim() || undefined

export const badUsage = (message: string): InvalidInput => new InvalidInput({ message })
