/** Reads a shell command well enough to tell what it looked at. Nothing is expanded, and any text can be read. */

export type Command = ReadonlyArray<string>

const SHELL = /(?:^|\/)(?:ba|z|da)?sh$/
const SCRIPT_FLAG = /^-[a-z]{0,3}c$/
const MOST_NESTED_SCRIPTS = 4

function split(script: string): Array<Command> {
  const commands: Array<Array<string>> = [[]]
  let [word, quote] = ["", ""]
  const endWord = (): void => {
    if (word) commands.at(-1)?.push(word)
    word = ""
  }
  for (let at = 0; at < script.length; at++) {
    const [char, next] = [script.charAt(at), script.charAt(at + 1)]
    if (char === "\\" && (quote === "" || (quote === '"' && '"\\$`\n'.includes(next)))) {
      if (next !== "\n") word += next
      at++
    } else if (char === quote) quote = ""
    else if (quote) word += char
    else if (char === "'" || char === '"') quote = char
    else if (" \t\r<>".includes(char)) endWord()
    else if (";|&\n()`".includes(char)) {
      endWord()
      commands.push([])
    } else word += char
  }
  endWord()
  return commands.filter((command) => command.length > 0)
}

function openScripts(script: string, depth: number): Array<Command> {
  return split(script).flatMap((words) => {
    const flag = words.findIndex((word, at) => SCRIPT_FLAG.test(word) && SHELL.test(words[at - 1] ?? ""))
    if (flag < 0 || depth === MOST_NESTED_SCRIPTS) return [words]
    return [...openScripts(words[flag + 1] ?? "", depth + 1), words.slice(flag + 2)]
  })
}

const EXCLUDING_OPTION = /^--(?:exclude|ignore)(?:-dir)?(?:=|$)/
const FIND_TEST = /^-i?(?:name|path|wholename|regex)$/
const CLOSERS: ReadonlyMap<string, string> = new Map([
  ["[", "]"],
  ["[[", "]]"]
])

const isNegation = (word: string | undefined): boolean => word === "!" || word === "-not"

function withoutExclusions(words: Command): Command {
  const kept: Array<string> = []
  const groupStarts: Array<number> = []
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? ""
    const closer = CLOSERS.get(word)
    const isPruned = (length: number): boolean => words[at + length] === "-prune"
    if (closer) while (at < words.length && words[at] !== closer) at++
    else if (word === "-v" || EXCLUDING_OPTION.test(word)) at += word.includes("=") ? 0 : 1
    else if (FIND_TEST.test(word) && (isNegation(words[at - 1]) || isPruned(2))) at++
    else if (word === "(") groupStarts.push(kept.length)
    else if (word === ")") {
      const start = groupStarts.pop() ?? kept.length
      if (isPruned(1) || isNegation(kept[start - 1])) kept.length = start
    } else if (!/^(?:--i?glob=)?!./.test(word)) kept.push(word)
  }
  return kept
}

/** The commands of a script, with `bash -c` opened, and without the words that only exclude or test something. */
export const shellCommands = (script: string): Array<Command> => openScripts(script, 0).map(withoutExclusions)
