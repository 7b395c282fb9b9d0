// Grading a dataset's runs, what changed since the last time, and the published suites.
export { checkPrediction } from "./grades/check-prediction.ts";
export { flipsSince, isPending, withVariantNames } from "./grades/flips.ts";
export { boundedBatches } from "./grades/grade-batch.ts";
export {
  gradeCases,
  type GradedCase,
  type GradedRun,
  type GradingOptions,
} from "./grades/grade-cases.ts";
export { namedGrades } from "./grades/named-grades.ts";
export { gradeDataset } from "./grades/grade-dataset.ts";
export { grade, type GradeOptions } from "./grades/grade.ts";
export { graderOf, gradersOf, gradeRun, gradeWith } from "./grades/graders.ts";
export { openForGrading, openPinned, type OpenOptions } from "./grades/open-for-grading.ts";
export { pastGaps, yieldsToGaps } from "./grades/past-gaps.ts";
export { predict, withdrawPrediction, type PredictOptions } from "./grades/predict.ts";
export { parseFlip, readFlips } from "./grades/read-flips.ts";
export type { PatternCount, RuleLanguage } from "./suites/holdout/brittleness/measure.ts";
export { measureFile } from "./suites/holdout/brittleness/rule-file.ts";
export {
  describeSuite,
  publishedName,
  suiteOf,
  suitesOf,
  suiteTables,
  suiteTools,
} from "./suites/index.ts";
export type { GradeReply, SuiteTable } from "./suites/suite.ts";
