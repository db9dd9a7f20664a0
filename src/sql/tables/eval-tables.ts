import { votesOf } from "../../domain/run.js"
import { comparableFingerprint } from "../../domain/transcripts/agent-context.js"
import { cell_key, each, eval_key, evalTable, flag, integer, list, owner, real, run_id, text } from "../relation.js"

export const evals = evalTable((scope) => [scope])({
  name: "evals",
  meaning: "One row for each eval of a run. `position` is its place in the record, from 0.",
  key: ["key"],
  columns: {
    run_id,
    key: eval_key,
    id: text(({ evaluation }) => evaluation.id),
    slug: text(({ evaluation }) => evaluation.slug),
    file: text(({ evaluation }) => evaluation.file),
    groups: list(({ evaluation }) => evaluation.group),
    name: text(({ evaluation }) => evaluation.name),
    tags: list(({ evaluation }) => evaluation.tags),
    fingerprint: text(({ evaluation }) => evaluation.fingerprint),
    outcome: text(({ evaluation }) => evaluation.outcome),
    pass_at_1: real(({ evaluation }) => evaluation.passRate),
    sources: list(({ evaluation }) => evaluation.sources),
    family_id: text(({ evaluation }) => evaluation.family?.id),
    case_index: integer(({ evaluation }) => evaluation.family?.case),
    position: integer(({ position }) => position)
  }
})

export const cells = evalTable((scope) => scope.cells)({
  name: "cells",
  meaning:
    "One row for each eval on one model, prompt or environment. `series` is the same for that cell in every run of its suite.",
  key: ["eval_key", "key"],
  columns: {
    run_id,
    eval_key,
    key: cell_key,
    role: text(({ cell }) => cell.role),
    variant: text(({ cell }) => cell.variant),
    harness: text(({ cell }) => cell.harness),
    harness_kind: text(({ cell }) => cell.harnessKind),
    model: text(({ cell }) => cell.model),
    reasoning_effort: text(({ cell }) => cell.effort),
    environment: text(({ cell }) => cell.environment),
    environment_digest: text(({ cell }) => cell.environmentDigest),
    sandbox: text(({ cell }) => cell.sandbox),
    gate: text(({ cell }) => (typeof cell.gate === "string" ? cell.gate : "passRate")),
    gate_pass_rate: real(({ cell }) => (typeof cell.gate === "string" ? null : cell.gate.passRate)),
    fingerprint: text(({ cell }) => cell.fingerprint),
    fp_sources: text(({ cell }) => cell.fingerprintParts.sources),
    fp_harness: text(({ cell }) => cell.fingerprintParts.harness),
    fp_environment: text(({ cell }) => cell.fingerprintParts.environment),
    fp_image: text(({ cell }) => cell.fingerprintParts.image),
    fp_agent_cli: text(({ cell }) => cell.fingerprintParts.agentCli),
    fp_judge: text(({ cell }) => cell.fingerprintParts.judge),
    fp_context: text(({ cell }) => cell.fingerprintParts.context),
    runs: integer(({ cell }) => cell.runs),
    pass: integer(({ cell }) => cell.pass),
    fail: integer(({ cell }) => cell.fail),
    infra_error: integer(({ cell }) => cell.infraError),
    skipped: integer(({ cell }) => cell.skipped),
    pass_at_1: real(({ cell }) => cell.passRate),
    outcome: text(({ cell }) => cell.outcome),
    lift_vs: text(({ cell }) => cell.lift?.vs),
    lift_points: real(({ cell }) => cell.lift?.points),
    lift_lo: real(({ cell }) => cell.lift?.interval.lo),
    lift_hi: real(({ cell }) => cell.lift?.interval.hi),
    within_noise: flag(({ cell }) => cell.lift?.withinNoise),
    min_lift: real(({ cell }) => cell.lift?.minLift),
    comparable: text(({ cell, attempts }) => comparableFingerprint(cell, attempts)),
    fp_gateway: text(({ cell }) => cell.fingerprintParts.gateway),
    fp_gate: text(({ cell }) => cell.fingerprintParts.gate),
    series: integer(({ series }) => series)
  }
})

export const cellChecks = evalTable((scope) => each(scope.cells, ({ cell }) => cell.checks))({
  name: "cell_checks",
  meaning: "One row for each assertion label of a cell, tallied over its counted attempts.",
  key: ["eval_key", "cell_key", "label"],
  columns: {
    run_id,
    eval_key: owner(eval_key),
    cell_key: owner(cell_key),
    label: text(({ item }) => item.label),
    pass: integer(({ item }) => item.pass),
    fail: integer(({ item }) => item.fail),
    error: integer(({ item }) => item.error),
    not_run: integer(({ item }) => item.notRun),
    control_pass: integer(({ item }) => item.control?.pass),
    control_fail: integer(({ item }) => item.control?.fail),
    control_error: integer(({ item }) => item.control?.error),
    control_not_run: integer(({ item }) => item.control?.notRun),
    verdict: text(({ item }) => item.verdict)
  }
})

export const tags = evalTable((scope) => each([scope], ({ evaluation }) => evaluation.tags))({
  name: "tags",
  meaning:
    "One row for each tag of an eval. `category:safety` has a `key` and a `value`; a plain tag has only the value.",
  key: ["eval_key", "tag"],
  columns: {
    run_id,
    eval_key: owner(eval_key),
    tag: text(({ item }) => item),
    key: text(({ item }) => (item.includes(":") ? item.slice(0, item.indexOf(":")) : null)),
    value: text(({ item }) => item.slice(item.indexOf(":") + 1))
  }
})

export const votes = evalTable((scope) => each([scope], ({ evaluation }) => votesOf(evaluation)))({
  name: "votes",
  meaning: "One row for each time that a judge chose between two cells' attempts.",
  key: ["eval_key", "seq"],
  columns: {
    run_id,
    eval_key: owner(eval_key),
    question: text(({ item }) => item.question),
    cut: text(({ item }) => item.cut),
    held: text(({ item }) => item.harness ?? item.arm),
    pair_run: integer(({ item }) => item.run),
    a: text(({ item }) => item.a),
    b: text(({ item }) => item.b),
    winner: text(({ item }) => item.winner),
    swapped: flag(({ item }) => item.swapped),
    reason: text(({ item }) => item.reason),
    seq: integer(({ index }) => index + 1)
  }
})
