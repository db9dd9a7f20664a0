import * as Effect from "effect/Effect"
import { contracts } from "../../../generated/remote-tools.js"
import { isUsable, listKeys } from "../../auth/accounts/keys.js"
import { projectStates } from "../../catalog/project-states.js"
import { PublicUrl } from "../../domain/settings.js"
import { setupSteps } from "../../domain/setup-steps.js"
import { count } from "../../helpers/collections.js"
import { defineTool } from "../../registry/define-tool.js"
import { projectPage } from "./deep-links.js"
import { suitesOf } from "./evaluations-list.js"

export const projectPlan = defineTool(
  contracts["project.plan"],
  Effect.fnUntraced(function* ({ target = "repository", projectKey }) {
    const { organizationId, projectId } = yield* suitesOf(projectKey)
    const { states } = yield* projectStates(organizationId, projectId)
    const hasUploadKey = (yield* listKeys(organizationId)).some(
      (key) => isUsable(key) && key.scopes.includes("runs:write")
    )
    const steps = setupSteps(states, { origin: yield* PublicUrl, hasUploadKey })[target]
    const explanation = `${count(steps, ({ done }) => done)} of ${steps.length} steps are done, going by the stored runs. This is advice: nothing was run or changed.`
    return { whole: { target, mutates: false as const, steps, explanation, deepLink: yield* projectPage(projectId) } }
  })
)
