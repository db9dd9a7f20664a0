import * as CliConfig from "@effect/cli/CliConfig"
import * as Command from "@effect/cli/Command"
import * as ValidationError from "@effect/cli/ValidationError"
import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem"
import * as NodePath from "@effect/platform-node/NodePath"
import * as NodeTerminal from "@effect/platform-node/NodeTerminal"
import * as Cause from "effect/Cause"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { messageOf } from "../domain/errors.js"
import { Masking } from "../domain/settings.js"
import { VERSION } from "../package-files.js"
import { commandTree, evalwitness } from "./commands/index.js"
import { type CommandTree, commandNamedBy, helpText, manualOf, plainText } from "./help.js"
import { exitWith } from "./in-project.js"
import { stderrLogger } from "./logger.js"
import { argvForParser } from "./parser-arguments.js"
import { print, printError } from "./terminal.js"
import { usageError } from "./usage-error.js"

const BAD_USAGE_OR_INPUT = 2
const INTERNAL_ERROR = 70

const failWith = (code: number, message: string): Effect.Effect<void> =>
  Effect.flatMap(Masking, (masker) => Effect.zipRight(printError(masker.text(message)), exitWith(code)))

/** The parser prints its own errors, always in colour and with no next step, so they are reported here instead. */
const parseAndRun = (tree: CommandTree, args: ReadonlyArray<string>) =>
  Console.consoleWith((console) =>
    Command.run(evalwitness, { name: "evalwitness", version: VERSION })(argvForParser(tree, args)).pipe(
      Effect.withConsole({ ...console, error: () => Effect.void, log: (line) => print(String(line).trimEnd()) })
    )
  )

/** Does what was typed after `evalwitness`. It prints any failure, and leaves the exit code in `process.exitCode`. */
export function runCommandLine(typed: ReadonlyArray<string>): Effect.Effect<void> {
  // A group of commands can take no flags of its own, so `runs` without a command is `runs list`.
  const listsRuns = typed[0] === "runs" && (typed[1] === undefined || /^--(?!help$)/.test(typed[1]))
  const args = listsRuns ? typed.toSpliced(1, 0, "list") : typed
  const { tree, path, rest } = commandNamedBy(commandTree, args[0] === "help" ? args.slice(1) : args)
  const wantsHelp =
    args[0] === "help" ||
    rest.some((arg) => arg === "--help" || arg === "-h") ||
    (tree.children && ["help", undefined].includes(rest[0]))

  const command = Effect.if(Boolean(wantsHelp), {
    onTrue: () => print(helpText(tree, path)),
    onFalse: () => parseAndRun(tree, args)
  })
  return command.pipe(
    Effect.catchAll((error) =>
      failWith(
        BAD_USAGE_OR_INPUT,
        ValidationError.isValidationError(error)
          ? usageError(manualOf(tree), path, rest, plainText(error.error))
          : error.message
      )
    ),
    Effect.catchAllCause((cause) =>
      failWith(
        INTERNAL_ERROR,
        `Internal error: ${messageOf(Cause.squash(cause))}. This is a bug in evalwitness; please report it.`
      )
    ),
    Effect.withTracerEnabled(false),
    Effect.provide(
      Layer.mergeAll(
        NodeFileSystem.layer,
        NodePath.layer,
        NodeTerminal.layer,
        CliConfig.layer({ isCaseSensitive: true }),
        stderrLogger
      )
    )
  )
}
