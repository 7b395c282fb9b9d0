import { Plan } from "../../../schemas/plan.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import type { Snapshot } from "./snapshot.ts";
import { contentKey } from "../../base/data.ts";
import { PLAN_FILE, planPath, readYamlFile } from "../../base/workspace.ts";

export async function readPlan(snapshot: Snapshot): Promise<Plan> {
  return readYamlFile(planPath(snapshot.dataset), await snapshot.read(PLAN_FILE), Plan);
}

export function planHash(snapshot: Snapshot): Hash {
  return snapshot.files.get(PLAN_FILE) ?? "";
}

/** The part of a plan that a certificate rests on. Any other edit leaves certificates standing. */
export function termsHash(
  { gates, limits, judge, council }: Plan,
  judgePin: Hash | undefined,
): Hash {
  const judging = judge && { ...judge, name: undefined, pin: judgePin };
  return contentKey("terms", { gates, limits, judge: judging, council });
}
