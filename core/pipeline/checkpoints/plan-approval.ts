import { requireValid } from "../../dataset/loading/dataset.ts";
import { planApproval, rejectionsOf } from "../../base/records/in-force.ts";
import type { Authentic } from "../../base/records/statements.ts";
import { datasetPath, PLAN_FILE } from "../../base/workspace/layout.ts";
import { outOfOrder, placeOf, subjectOf, type DraftOf, type Situation } from "./claims.ts";

/** Checkpoint 1. */
export function draftPlanApproval(situation: Situation): DraftOf<"plan"> {
  const { dataset, standing, statements } = situation;
  requireValid(dataset.environments);
  const rejections = rejectionsOf(statements, "plan", standing.plan.hash);
  return {
    subject: [subjectOf(datasetPath(dataset.name, PLAN_FILE), standing.plan.hash)],
    predicate: { kind: "plan", checkpoint: "plan", ...placeOf(situation, rejections) },
  };
}

export function requirePlanApproval(situation: Situation): Authentic<"plan"> {
  const { statements, standing } = situation;
  const approval = planApproval(statements, standing.plan.hash);
  if (approval) return approval;
  throw outOfOrder(situation, `the plan of ${standing.dataset} is not approved as it is now.`);
}
