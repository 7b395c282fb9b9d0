// Deciding one criterion on one run.
export { fieldOf } from "./backing/absence/cells.ts";
export { missingEvent, presentEvent } from "./backing/absence/missing-event.ts";
export { alternativesOf, listed, mentions, searchable } from "./backing/mentions.ts";
export { criterionDefects, gradeReply, normalKey, replyText } from "./checks/index.ts";
export { typedKeys } from "./checks/keys.ts";
export { criterionKey } from "./criteria/criterion-key.ts";
export { openResources, withResources, type Resources } from "./criteria/resources.ts";
export type { AnsweredRun, Grader, Setting } from "./criteria/run-check.ts";
export { sharedEvidence } from "./criteria/shared-evidence.ts";
export { isScored, lacksVerdict, verdictOf } from "./criteria/verdict.ts";
export { describeMended, mendedSince, type Versioned } from "./criteria/versions.ts";
export { normalValues, readShortAnswer } from "./reading/committed.ts";
export { listedOptions, optionsAlike } from "./reading/listed-options.ts";
export { MAX_ANSWER_LENGTH, shortForm } from "./reading/normal-form.ts";
export { expression } from "./reading/pattern.ts";
export { statedValue } from "./reading/stated.ts";
export { kindOf, nearMiss, normalValue, type ValueKind } from "./reading/values/kinds.ts";
export { firstGrader, judgeGrader, questionOf } from "./run-checks/judge.ts";
