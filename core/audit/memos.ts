// What is kept of each case between decisions, under the hashes of its inputs.
export { openRunsMemo } from "./memos/case-memo.ts";
export { forEachGradedCase, type CaseReader } from "./memos/each-case.ts";
