import { expect, it } from "vitest"
import { isDeclared } from "../../src/domain/transcripts/agent-context.js"
import { toolCalls } from "../../src/domain/transcripts/tool-calls.js"

const SKILL = "~/.agents/skills/house/SKILL.md"
const GUIDE = "~/.agents/skills/house/references/guide.md"
const RULE = ".cursor/rules/style.mdc"
const environment = { name: "house", digest: "d", mcp: ["docs"], skills: [{ name: "house" }] }
const attempt = {
  context: [SKILL, GUIDE, RULE, "AGENTS.md", "~/.codex/config.toml"].map((path) => ({ path, sha256: "1" })),
  checks: [{ command: "node check.js" }, { command: "ls" }]
}

const callOf = (tool, input) => toolCalls([{ type: "tool", tool, input }], attempt, environment)[0]

it.each([
  [SKILL, true],
  ["AGENTS.md", true],
  [".cursor/mcp.json", true],
  ["~/.claude/CLAUDE.md", true],
  ["~/.cursor/cli-config.json", false],
  ["~/.agents/skills/.ai-sdk-harness-skills.json", false],
  ["~/.codex/config.toml", false],
  ["~/.claude/settings.local.json", false],
  ["~/.codex/skills/.system/imagegen/SKILL.md", false],
  ["~/.cursor/skills-cursor/house/SKILL.md", false],
  ["skills/household/SKILL.md", false]
])("%s is declared: %s", (path, declared) => expect(isDeclared(path, environment)).toBe(declared))

it.each([
  ["cat /home/agent/.agents/skills/house/SKILL.md", "context", [SKILL]],
  [`/bin/bash -lc 'sed -n "1,9p" "$HOME/.agents/skills/house/SKILL.md"'`, "context", [SKILL]],
  ["cat ./AGENTS.md references/guide.md&&npm test", "context", [GUIDE, "AGENTS.md"]],
  ["cat /workspace/AGENTS.md", "context", ["AGENTS.md"]],
  ["cat .cursor/rules/*.mdc", "context", [RULE]],
  ["cat /root/.agents/**/g?ide.md", "context", [GUIDE]],
  ["ls .cursor/rules/", "context", []],
  ["ls /opt/skills/house", "context", []],
  ["ls * . ~ / references", "workspace", []],
  ["cat ~/.codex/config.toml MY-AGENTS.md", "workspace", []],
  ["[ -f AGENTS.md ] && echo yes", "workspace", []],
  ["grep -r x --exclude-dir node_modules --exclude=AGENTS.md . | grep -v vendor", "workspace", []],
  ["find . -not -path '*/node_modules/*' ! -name AGENTS.md -path ./vendor -prune", "workspace", []],
  ["find . \\( -name node_modules -o -name .venv \\) -prune -o -print", "workspace", []],
  ["rg x -g '!**/node_modules/**'", "workspace", []],
  ["find . \\( -name node_modules \\) -print", "dependency", []],
  ["cat /workspace/node_modules/x/AGENTS.md", "dependency", []],
  ["ls ~/go/pkg/mod", "dependency", []],
  ["tsc --help", "dependency", []],
  ["cat vendors.txt", "workspace", []],
  ["curl -v https://example.com && npm test", "web", []],
  ["curl --version", "workspace", []],
  ["cd app && node check.js", "verify", []],
  ['bash -c "pnpm run lint"', "verify", []],
  ["python -m pytest", "verify", []],
  ["go vet ./...", "verify", []],
  ["npm install; cat jest.config.js; echo 'never closed", "workspace", []]
])("the command %s is %s", (command, kind, reads) =>
  expect(callOf("Bash", { command })).toMatchObject({ class: kind, reads })
)

it.each([
  ["Skill", { skill: "house" }, "context", [SKILL], ["house"]],
  ["load_skill", { name: "other" }, "workspace", [], []],
  ["read", { path: GUIDE }, "context", [GUIDE], ["house"]],
  ["mcp__docs__fetch", {}, "context", [], []],
  ["docs__search", {}, "context", [], []],
  ["mcp__other__fetch", {}, "web", [], []],
  ["read", { path: "node_modules/a b/index.js" }, "dependency", [], []],
  ["grep", { pattern: "npm test" }, "workspace", [], []]
])("%s of %j is %s", (tool, input, kind, reads, skills) =>
  expect(callOf(tool, input)).toMatchObject({ class: kind, reads, skills })
)

it("numbers calls among all lines, and tells a failed call from one with no result", () => {
  const lines = [
    { type: "prompt" },
    { type: "tool", tool: "a", turn: 0, ok: false, durationMs: 5 },
    { type: "web-fetch" },
    { type: "tool", tool: "b", ok: null },
    { type: "tool", tool: "c" }
  ]
  expect(toolCalls(lines, {}, undefined)).toMatchObject([
    { line: 2, turn: 0, ok: false, durationMs: 5 },
    { line: 4, turn: null, ok: null, durationMs: null },
    { line: 5, ok: true }
  ])
})

it.each(["*a", "\\( ", "[ ", "sh -c ", "a/", "'"])("reads to the end of a command full of %s", (piece) =>
  expect(callOf("shell", `${piece.repeat(50_000)}; cat AGENTS.md`).reads).toEqual(["AGENTS.md"])
)
