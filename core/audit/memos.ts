// What is kept of each case between decisions, under the hashes of its inputs.
export { memoisedByRuns } from "./memos/case-memo.ts";
