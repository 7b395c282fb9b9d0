// Runs and results going into a workspace and out of it.
export { clusterAt } from "./exporting/elasticsearch/cluster.ts";
export { exportScores } from "./exporting/elasticsearch/export-scores.ts";
export { sendScores } from "./exporting/elasticsearch/send-scores.ts";
export { exportResults, formatOfFile, type ResultsExport } from "./exporting/export-results.ts";
export { csvCell } from "./exporting/formats/csv.ts";
export { printable } from "./exporting/formats/format.ts";
export { inLargePieces, requireWritable, writeOutput } from "./exporting/output-file.ts";
export { exportRuns, type RunsExport } from "./exporting/runs/export-runs.ts";
export type { RecomputeOptions } from "./exporting/statement/recompute.ts";
export {
  proposeResults,
  signResults,
  type ResultsProposal,
} from "./exporting/statement/sign-results.ts";
export { verifyResults } from "./exporting/statement/verify-results.ts";
export { writeHtmlReport, type HtmlOptions } from "./html/write-report.ts";
export { importRuns, type ImportRunsOptions } from "./importing/import-runs.ts";
export type { ImportLogsOptions } from "./importing/options.ts";
