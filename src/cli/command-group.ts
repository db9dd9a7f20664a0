import * as Command from "@effect/cli/Command"
import type { CommandTree } from "./help.js"

// The parser's own description of a group can't be walked, so the members are remembered here for the help.
const membersOf = new WeakMap<CommandTree["command"], ReadonlyArray<CommandTree["command"]>>()

// biome-ignore lint/suspicious/noExplicitAny: `withSubcommands` asks for this, since a command's type is invariant
type AnyCommand = Command.Command<any, any, any, any>

/** A command that only holds others, which may be groups themselves. */
export function commandGroup<const Members extends readonly [AnyCommand, ...Array<AnyCommand>]>(
  name: string,
  description: string,
  members: Members
) {
  const group = Command.make(name).pipe(Command.withDescription(description), Command.withSubcommands(members))
  membersOf.set(group, members)
  return group
}

export function treeOf(command: CommandTree["command"]): CommandTree {
  const members = membersOf.get(command)
  return members ? { command, children: members.map(treeOf) } : { command }
}
