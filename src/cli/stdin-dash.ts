import { type CommandTree, manualOf } from "./help.js"

/** The parser stops looking for flags at a lone `-`, so as a command's only argument it is moved behind them. */
export function withDashLast(tree: CommandTree, argv: ReadonlyArray<string>): ReadonlyArray<string> {
  if (!argv.includes("-")) return argv
  const manual = manualOf(tree)
  const takesValue = (word: string | undefined): boolean => manual.flags.some(([name]) => name.startsWith(`${word} `))
  const at = argv.findIndex((word, index) => word === "-" && !takesValue(argv[index - 1]))
  return at >= 0 && manual.arguments.length === 1 ? [...argv.toSpliced(at, 1), "-"] : argv
}
