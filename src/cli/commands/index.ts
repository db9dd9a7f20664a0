import * as Command from "@effect/cli/Command"
import type { CommandTree } from "../help.js"
import { importCommand } from "./import.js"
import { analysis, compare, failures, history, show, transcript } from "./inspect.js"
import { mcp } from "./mcp.js"
import { query } from "./query.js"

const commands = [importCommand, failures, compare, history, show, transcript, analysis, query, mcp] as const

export const evalwitness = Command.make("evalwitness").pipe(
  Command.withDescription("A read-only witness for AI eval runs."),
  Command.withSubcommands(commands)
)

export const commandTree: CommandTree = { command: evalwitness, children: commands.map((command) => ({ command })) }
