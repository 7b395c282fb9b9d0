// All that calls a model. Activities import this file when they first need it, since it is slow to load.
export { convene } from "../core/audit/disputes/convene.ts";
export { draftEnvironment } from "../core/audit/drafting/draft-environment.ts";
export { askBatch } from "../core/grading/judge-testing/test-live.ts";
export { openRunner } from "../core/running/runs/runner.ts";
