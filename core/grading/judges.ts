// Judges: asking one, and testing it.
export {
  certifyJudge,
  describeSetAside,
  type CertifyJudgeOptions,
  type JudgeReview,
} from "./judge-testing/certify-judge.ts";
export { starterFile } from "./judge-testing/examples.ts";
export type { TrackRecord } from "./judge-testing/freshness.ts";
export { labelRun, type LabelRequest } from "./judge-testing/label-run.ts";
export { EXAMPLES_FOLDER, readLabels } from "./judge-testing/labels.ts";
export { askBatch, testLive } from "./judge-testing/test-live.ts";
export type { TestResult } from "./judge-testing/test-records.ts";
export { testSavedVerdicts, type TestRequest } from "./judge-testing/test-saved.ts";
export { askJudge, type Asked } from "./judges/ask.ts";
export type { AskOptions } from "./judges/call-seat.ts";
export {
  allJudgeCertificates,
  judgeCertificate,
  type JudgeCertificate,
} from "./judges/certificates.ts";
export type { Vote } from "./judges/judgement.ts";
export { loadJudge, usualOutputTokens, type Judge } from "./judges/load.ts";
export { currentTerms, plannedJudge, requireJudge, type PlannedJudge } from "./judges/planned.ts";
export type { Question } from "./judges/prompt.ts";
export { normalForm, saysSomething } from "./judges/quotes.ts";
export { needsJudge } from "./judges/referral.ts";
export { judgeRuns } from "./verdicts/judge-runs.ts";
export { certificateOf, judgeDoubts, seatsOf, summariseJudge } from "./verdicts/summary.ts";
export { openQuestions, tallyVerdicts } from "./verdicts/tally.ts";
export { verdictsFromElsewhere } from "./verdicts/elsewhere.ts";
