// All that calls a model. Activities import this file when they first need it, since it is slow to load.
export { convene } from "../core/audit/disputes.ts";
export { draftEnvironment } from "../core/audit/drafting.ts";
export { askBatch } from "../core/grading/judges.ts";
export { openRunner } from "../core/running/runs.ts";
