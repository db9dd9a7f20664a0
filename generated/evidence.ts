// Written by `npm run generate`. Edit schema/ or scripts/generator/ instead.
import * as Schema from "effect/Schema"
import * as K from "./keywords.js"
import { Cause } from "./local-tools.js"
import { FailedCase } from "./remote-tools.js"

/** Passes over counted attempts, with the 95% Wilson interval. */
export interface RateEvidence {
  readonly pass: number
  readonly counted: number
  readonly lo: number
  readonly hi: number
}

export const RateEvidence: Schema.Schema<RateEvidence> = K.struct("preserve", {
  pass: K.anyInteger,
  counted: K.anyInteger,
  lo: K.anyNumber,
  hi: K.anyNumber
})

export interface SliceEvidence {
  readonly name: string
  readonly protected: boolean
  /** Whether the gate fails it. Only a protected slice can fail. */
  readonly failed: boolean
  readonly baseline: RateEvidence | null
  readonly candidate: RateEvidence | null
}

export const SliceEvidence: Schema.Schema<SliceEvidence> = K.struct("preserve", {
  name: K.anyText,
  protected: K.boolean,
  failed: K.boolean,
  baseline: Schema.Union(RateEvidence, K.nothing),
  candidate: Schema.Union(RateEvidence, K.nothing)
})

export interface TrendPoint {
  readonly runId: string
  readonly startedAt: string
  readonly commit: string | null
  readonly isBaseline: boolean
  readonly rate: RateEvidence | null
}

export const TrendPoint: Schema.Schema<TrendPoint> = K.struct("preserve", {
  runId: K.anyText,
  startedAt: K.anyText,
  commit: Schema.Union(K.anyText, K.nothing),
  isBaseline: K.boolean,
  rate: Schema.Union(RateEvidence, K.nothing)
})

export interface CaseEvidence {
  readonly failed: FailedCase
  /** The start of it, from the first failing attempt. run.explain leaves it out. */
  readonly input?: string | undefined
  /** The start of it, from the first failing attempt. run.explain leaves it out. */
  readonly output?: string | undefined
}

export const CaseEvidence: Schema.Schema<CaseEvidence> = K.struct("preserve", {
  failed: FailedCase,
  input: Schema.optional(K.anyText),
  output: Schema.optional(K.anyText)
})

/** What the run evidence App draws, sent as _meta["evalwitness/evidence"] by run.explain and decision_draft. */
export interface RunEvidenceMeta {
  readonly suite: string
  /** Protected slices, failing ones first; then other tags, those that fell most first. At most 24. */
  readonly slices: ReadonlyArray<SliceEvidence>
  readonly sliceCount: number
  /** The suite's recent runs, oldest first, ending with the candidate. At most 30. */
  readonly trend: ReadonlyArray<TrendPoint>
  /** Largest first. The last may stand for all the others. At most 13. */
  readonly causes: ReadonlyArray<Cause>
  /** Protected cases first, then new failures. At most 50. */
  readonly cases: ReadonlyArray<CaseEvidence>
  readonly caseCount: number
}

export const RunEvidenceMeta: Schema.Schema<RunEvidenceMeta> = K.struct("preserve", {
  suite: K.anyText,
  slices: K.list(SliceEvidence),
  sliceCount: K.anyInteger,
  trend: K.list(TrendPoint),
  causes: K.list(Cause),
  cases: K.list(CaseEvidence),
  caseCount: K.anyInteger
})
