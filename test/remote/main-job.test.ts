import { assert, it } from "vitest"
import { tempProject } from "../support/project.js"
import { onEachCatalog } from "../support/remote.js"
import { runOf } from "../support/runs.js"

const shop = (n, refusals) =>
  runOf(
    n,
    {
      greeting: "ppp",
      card: { attempts: refusals, tags: ["safety"] },
      address: { attempts: refusals, tags: ["safety"] }
    },
    { runId: undefined }
  )

onEachCatalog((context) => {
  it("explains pushed runs with the decision that the local gate gives", async () => {
    const [team, project] = [await context.server.organization(), tempProject()]
    const files = [project.write("before.json", shop(1, "ppp")), project.write("after.json", shop(2, "fff"))]
    const pushed = await context.server.cli(team.token, ["push", ...files, "--project-key", "shop", "--json"])
    assert.equal(pushed.status, 0, pushed.stderr)

    const { evaluations, projects } = await team.call("project.inspect")
    assert.deepInclude(projects[0], { key: "shop", runCount: 2, protectedSlices: ["safety"] })
    const { runs } = await team.call("runs.list", { evaluationId: evaluations[0].id })
    assert.deepEqual(
      runs.map(({ regression }) => regression?.failedSlices),
      [["safety"], undefined]
    )

    await project.cli(["import", ...files])
    const { suggestedDecision, failedCases } = await team.call("run.explain", { runId: runs[0].id })
    assert.deepEqual(suggestedDecision, (await project.call("decision_draft")).decision)
    assert.deepEqual(
      failedCases.map(({ caseKey, change }) => [caseKey, change]),
      [
        ["card", "new_failure"],
        ["address", "new_failure"]
      ]
    )
    assert.deepEqual(
      (await team.call("query", { sql: "SELECT sum(fail) AS n FROM runs" }, "/api/mcp/projects/shop")).rows,
      [{ n: 6 }]
    )

    const accepted = await context.server.cli(team.token, [
      "baseline",
      "accept",
      String(runs[1].id),
      "--reason",
      "Shipped"
    ])
    assert.equal(accepted.status, 0, accepted.stderr)
    assert.include((await team.call("baseline.lineage", { evaluationId: evaluations[0].id })).current, {
      runId: runs[1].id,
      reason: "Shipped"
    })
    assert.deepEqual(
      (await team.call("project.plan", { target: "evaluation" })).steps.map(({ done }) => done),
      [true, true, true]
    )
    assert.deepEqual(
      (await team.call("connector.health")).reports.map(({ importedCount }) => importedCount),
      [2, 2]
    )
  })
})
