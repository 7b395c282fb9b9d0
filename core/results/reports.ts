// What grades add up to: reports, comparisons, and the runs behind them.
export { listRuns, openListing } from "./browse/list-runs.ts";
export { readAccount, readRun } from "./browse/read-run.ts";
export { heatMapOf, discreetFailure, overviewOf } from "./browse/results.ts";
export { shownStep } from "./browse/shown-step.ts";
export { runNamed, surveyDataset, type Survey } from "./browse/survey.ts";
export { conversationOf, shownTurn } from "./browse/turns.ts";
export { compare, type CompareOptions } from "./comparing/compare.ts";
export { isOpen } from "./comparing/contrast.ts";
export { gate, type GateOptions, type GateTerms } from "./comparing/gate.ts";
export { compareVersions, type MovementOptions } from "./comparing/movement.ts";
export { describeCases, points } from "./comparing/outcomes.ts";
export { ANSWER_NOTE, ANSWER_TITLES, answerFigures } from "./scores/answer-counts.ts";
export { cautionsOf, gapAdvice, gapSummary, importedCaution } from "./scores/cautions.ts";
export type { GatherOptions } from "./scores/gather.ts";
export { discreet, discreetOnCase, unknownIdsCautions, withoutKey } from "./scores/discretion.ts";
export {
  heldBackIds,
  heldBackOf,
  isHeldBack,
  unmatchedIds,
  type HeldBackCases,
} from "./scores/held-back.ts";
export { otherTriesCautions } from "./scores/other-tries.ts";
export { report, type ReportOptions } from "./scores/score.ts";
