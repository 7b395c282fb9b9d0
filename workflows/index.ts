export { certification } from "./certification.ts";
export { draft } from "./draft.ts";
export { environment } from "./environment.ts";
export { judgeTest } from "./judge-test.ts";
export { runs } from "./runs.ts";
export { verdicts } from "./verdicts.ts";
