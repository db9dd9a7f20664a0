import { type CommandTree, flagTakingValue, manualOf } from "./help.js"

/** The parser takes `--flag=value` for every flag but one that can be repeated, so those are split for it. */
const withRepeatedFlagsSplit = (tree: CommandTree, args: ReadonlyArray<string>): ReadonlyArray<string> =>
  args.flatMap((word) => {
    const [, flag, value] = /^(--[\w-]+)=(.+)$/s.exec(word) ?? []
    return flag && value && flagTakingValue(manualOf(tree), flag)?.endsWith("...") ? [flag, value] : [word]
  })

/** The parser stops looking for flags at a lone `-`, so as a command's only argument it is moved behind them. */
function withDashLast(tree: CommandTree, args: ReadonlyArray<string>): ReadonlyArray<string> {
  if (!args.includes("-")) return args
  const manual = manualOf(tree)
  const at = args.findIndex((word, index) => word === "-" && !flagTakingValue(manual, args[index - 1]))
  return at >= 0 && manual.arguments.length === 1 ? [...args.toSpliced(at, 1), "-"] : args
}

/** What was typed for this command, as an argv that the parser reads rightly. */
export const argvForParser = (tree: CommandTree, args: ReadonlyArray<string>): ReadonlyArray<string> => [
  ...process.argv.slice(0, 2),
  ...withDashLast(tree, withRepeatedFlagsSplit(tree, args))
]
