// Deciding one criterion on one run.
export { alternativesOf, listed, mentions, searchable } from "./backing/mentions.ts";
export { criterionDefects, gradeReply, normalKey } from "./checks/index.ts";
export { typedKeys } from "./checks/keys.ts";
export { criterionKey } from "./criteria/criterion-key.ts";
export { openResources, withResources, type Resources } from "./criteria/resources.ts";
export type { AnsweredRun, Grader, Setting } from "./criteria/run-check.ts";
export { sharedEvidence } from "./criteria/shared-evidence.ts";
export { isScored, lacksVerdict, verdictOf } from "./criteria/verdict.ts";
export { describeMended, mendedSince, type Versioned } from "./criteria/versions.ts";
export { listedOptions, optionsAlike } from "./reading/listed-options.ts";
export { expression } from "./reading/pattern.ts";
export { firstGrader, judgeGrader, questionOf } from "./run-checks/judge.ts";
