import * as CliConfig from "@effect/cli/CliConfig"
import * as CommandDescriptor from "@effect/cli/CommandDescriptor"
import * as HelpDoc from "@effect/cli/HelpDoc"
import * as Usage from "@effect/cli/Usage"
import { withoutColour } from "../helpers/text.js"
import { lines, paint, paragraphs } from "./terminal.js"

/** Help with one line for each flag. The parser's own takes five, and lists every subcommand's flags at the top. */

export interface CommandTree {
  readonly command: { readonly descriptor: CommandDescriptor.Command<unknown> }
  readonly children?: ReadonlyArray<CommandTree>
}

export type Entry = readonly [name: string, description: string]

export interface Manual {
  readonly name: string
  readonly summary: string
  readonly usage: string
  readonly arguments: ReadonlyArray<Entry>
  readonly flags: ReadonlyArray<Entry>
  readonly commands: ReadonlyArray<Manual>
}

export const plainText = (doc: HelpDoc.HelpDoc): string => withoutColour(HelpDoc.toAnsiText(doc)).trim()

const flattened = (doc: HelpDoc.HelpDoc): Array<HelpDoc.HelpDoc> =>
  doc._tag === "Sequence" ? [...flattened(doc.left), ...flattened(doc.right)] : [doc]

export function manualOf({ command, children = [] }: CommandTree): Manual {
  const parts = flattened(CommandDescriptor.getHelp(command.descriptor, CliConfig.make({ showBuiltIns: false })))
  const entries = parts.flatMap((part) =>
    part._tag === "DescriptionList"
      ? // The parser puts a sentence about the value's type before ours.
        part.definitions.map(
          ([name, doc]): Entry => [
            plainText(HelpDoc.p(name))
              .replace(/[<>]| 1\+$/g, "")
              .replaceAll(" | ", "|"),
            plainText(flattened(doc)[1] ?? HelpDoc.empty)
          ]
        )
      : []
  )
  const flags = entries.filter(([name]) => name.startsWith("-"))
  const usage = plainText(Usage.getHelp(CommandDescriptor.getUsage(command.descriptor)))
  const needed = flags
    .map(([name]) => name)
    .filter((name) => !name.endsWith("...") && !usage.includes(`[${name.split(" ")[0]}`))
  // The parser's usage writes a list of none or more just as one of one or more.
  const needsOne = parts.some((part) => plainText(part).includes("> 1+"))
  const positional = Array.from(usage.match(/\[?<[A-Z]+>(?:\.\.\.)?\]?/g) ?? [], (name) =>
    (name.endsWith("...") && !needsOne ? `[${name}]` : name).replace(/[<>]/g, "")
  )
  return {
    name: [...CommandDescriptor.getNames(command.descriptor)].join(),
    summary: plainText(parts.find((part) => part._tag === "Paragraph") ?? HelpDoc.empty),
    usage: (children.length > 0 ? ["COMMAND"] : [...positional, ...needed, "[flags]"]).join(" "),
    arguments: entries.filter(([name]) => !name.startsWith("-")),
    flags,
    commands: children.map(manualOf)
  }
}

/** The flag as the help writes it, such as `--suite NAME`, if `word` is one that takes a value. */
export const flagTakingValue = ({ flags }: Manual, word: string | undefined): string | undefined =>
  flags.find(([name]) => name.startsWith(`${word} `))?.[0]

function section(title: string, entries: ReadonlyArray<Entry>): string | false {
  const width = Math.max(...entries.map(([name]) => name.length))
  return (
    entries.length > 0 &&
    lines(paint("bold", title), ...entries.map(([name, description]) => `  ${name.padEnd(width)}  ${description}`))
  )
}

export function helpText(tree: CommandTree, path: string): string {
  const manual = manualOf(tree)
  return paragraphs(
    manual.summary,
    `Usage: ${path} ${manual.usage}`,
    section(
      "Commands",
      manual.commands.map(({ name, summary }) => [name, summary])
    ),
    section("Arguments", manual.arguments),
    section("Flags", manual.flags),
    manual.commands.length > 0 && `Run \`${path} COMMAND --help\` for a command's flags.`
  )
}

/** The deepest command that the arguments name, its name in full, and the arguments after it. */
export function commandNamedBy(
  tree: CommandTree,
  args: ReadonlyArray<string>,
  path = "evalwitness"
): { tree: CommandTree; path: string; rest: ReadonlyArray<string> } {
  const child = tree.children?.find(({ command }) =>
    [...CommandDescriptor.getNames(command.descriptor)].includes(args[0] ?? "")
  )
  return child ? commandNamedBy(child, args.slice(1), `${path} ${args[0]}`) : { tree, path, rest: args }
}
