import { commandGroup } from "../command-group.js"
import { decisionValidate } from "./decision-validate.js"

export const decision = commandGroup("decision", "Check a release decision.", [decisionValidate])
