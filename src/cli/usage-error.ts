import { nearest } from "../helpers/nearest-name.js"
import { oneLine } from "../helpers/text.js"
import { flagTakingValue, type Manual } from "./help.js"

/** Says what is wrong with a command line. The parser suggests no command, and lists the wrong ones for a group. */

const MAX_EDITS = 2

const isFlag = (word: string): boolean => /^--?[a-z]/i.test(word)

/** Each command under a group, as the words that reach it, the shallowest first. */
const commandsUnder = ({ commands }: Manual): Array<Array<string>> =>
  commands
    .flatMap((command) => [[command.name], ...commandsUnder(command).map((words) => [command.name, ...words])])
    .sort((a, b) => a.length - b.length)

function unknownCommand(group: Manual, path: string, typed: string): string {
  const choices = `The commands are ${group.commands.map(({ name }) => name).join(", ")}.`
  if (isFlag(typed)) return `Name a command before any flag but --help or --version. ${choices}`
  const commands = commandsUnder(group)
  const name = nearest(
    typed.toLowerCase(),
    commands.flatMap((words) => words.slice(-1)),
    MAX_EDITS
  )
  const meant = commands.find((words) => words.at(-1) === name)
  return `There is no command "${oneLine(typed, 80)}". ${meant ? `Did you mean \`${path} ${meant.join(" ")}\`?` : choices}`
}

function unknownFlag(manual: Manual, args: ReadonlyArray<string>): string | undefined {
  const names = manual.flags.map(([flag]) => flag.replace(/ .*/, ""))
  const typed = args
    .map((word) => word.replace(/=.*/s, ""))
    .find((word, at) => isFlag(word) && !flagTakingValue(manual, args[at - 1]) && !names.includes(word))
  if (!typed) return undefined
  const meant = nearest(typed.toLowerCase(), names, MAX_EDITS) ?? names.find((name) => name.startsWith(typed))
  return `There is no flag ${oneLine(typed, 80)}.${meant ? ` Did you mean ${meant}?` : ""}`
}

/** An empty shell variable leaves a flag so. */
function missingValue(manual: Manual, args: ReadonlyArray<string>): string | undefined {
  const flag = flagTakingValue(manual, args.at(-1))
  return flag && `${args.at(-1)} needs a value: ${flag}.`
}

const reworded = (said: string): string =>
  said
    .replace(/^Expected to find option: '(.+)'$/, "$1 is required.")
    .replace(/^Missing argument <(.+)>$/, "$1 is required.")
    .replace(/^Received unknown argument: '(.*)'$/, 'The argument "$1" is not expected.')
    .replace(/^'(.*)' is not a integer$/, '"$1" is not a whole number.')

/** `args` follow the command that `path` names, and `said` is the parser's complaint about them. */
export function usageError(manual: Manual, path: string, args: ReadonlyArray<string>, said: string): string {
  const problem =
    manual.commands.length > 0
      ? unknownCommand(manual, path, args[0] ?? "")
      : (unknownFlag(manual, args) ?? missingValue(manual, args) ?? reworded(said))
  return `${problem}\nUsage: ${path} ${manual.usage}\nSee \`${path} --help\`.`
}
