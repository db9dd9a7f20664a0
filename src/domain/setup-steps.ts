import type { PlanStep, ProjectPlanOutput, ProjectSummary } from "../../generated/remote-tools.js"

/** The steps that connect a project to the remote server, and which of them its stored runs show to be done. */

type Recorded = "transcripts" | "latency" | "cost"

interface ProjectState {
  readonly summary: ProjectSummary
  readonly suites: ReadonlyArray<{ readonly baselineRunId: number | null; readonly runCount: number }>
  /** Of each suite's newest run. */
  readonly facts: ReadonlyArray<{ readonly holds: Readonly<Record<Recorded, boolean>> }>
}

const step = (title: string, why: string, command: string | null, done: boolean): PlanStep => ({
  title,
  why,
  command,
  done
})

export function setupSteps(
  projects: ReadonlyArray<ProjectState>,
  { origin, hasUploadKey }: { readonly origin: string; readonly hasUploadKey: boolean }
): Record<ProjectPlanOutput["target"], Array<PlanStep>> {
  const suites = projects.flatMap((project) => project.suites)
  const facts = projects.flatMap((project) => project.facts)
  const hasRun = facts.length > 0
  const recorded = (what: Recorded): boolean => facts.some(({ holds }) => holds[what])
  // Only a key that the catalog holds goes into a command: those need no quoting.
  const where = `--url ${origin} --project-key ${projects.length === 1 ? projects[0]?.summary.key : "KEY"}`
  const push = `evalwitness push results.json ${where}`
  return {
    repository: [
      step(
        "Make an upload key",
        "CI needs a key that can add runs and do nothing else.",
        "evalwitness admin key create --org NAME --scopes runs:write",
        hasUploadKey || hasRun
      ),
      step(
        "Push a first run",
        "This makes the project and its evaluation. Put the key in EVALWITNESS_TOKEN.",
        push,
        hasRun
      )
    ],
    evaluation: [
      step(
        "Accept a baseline",
        "Later runs are judged against it, so quality can't slip a little at a time.",
        `evalwitness baseline accept --reason "First baseline" ${where}`,
        suites.some(({ baselineRunId }) => baselineRunId !== null)
      ),
      step(
        "Name the protected slices",
        "No gain elsewhere outweighs a fall in one. Tag evals as safety, or set policy.protectedSlices and push with eval:write.",
        null,
        projects.some(({ summary }) => summary.protectedSlices.length > 0)
      ),
      step(
        "Push a run to compare",
        "run.explain needs two runs of one evaluation.",
        push,
        suites.some(({ runCount }) => runCount > 1)
      )
    ],
    trace: [
      step(
        "Record transcripts",
        "They show why an attempt failed. promptfoo's JSON, Inspect and reeval have them; JUnit rarely does.",
        push,
        recorded("transcripts")
      ),
      step("Record latency", "Without it, latency is not_measured. Cache hits don't count.", null, recorded("latency")),
      step("Record cost", "Without dollars or tokens, cost is not_measured.", null, recorded("cost"))
    ]
  }
}
