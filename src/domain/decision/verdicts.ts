import { type Classification, DecisionTable } from "../../../generated/decision.js"

/** A classification with the two fields that it fixes. */
export type Verdict<Of extends Classification = Classification> = Extract<
  (typeof DecisionTable)[number],
  { readonly classification: Of }
>

const VERDICTS = Object.fromEntries(DecisionTable.map((row) => [row.classification, row])) as {
  readonly [Of in Classification]: Verdict<Of>
}

export const verdictFor = <Of extends Classification>(classification: Of): Verdict<Of> => ({
  ...VERDICTS[classification]
})
