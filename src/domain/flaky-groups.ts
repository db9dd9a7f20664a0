/** The groups of flaky evals with their titles, surest first. Apart from `flaky.ts`, so that the pages can bundle it. */
export const FLAKY_GROUPS = [
  ["proved", "Proved: passed and failed on one commit and set-up"],
  ["likely", "Likely: keeps flipping between commits"],
  ["unclear", "Unclear: failed and recovered, as a break and its fix would"]
] as const
