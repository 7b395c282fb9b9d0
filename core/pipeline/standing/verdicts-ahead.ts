import type { JudgeSummary } from "../../../schemas/judge.ts";
import type { Facts } from "./facts.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { certificateOf, seatsOf } from "../../grading/verdicts/summary.ts";
import { countedVariants } from "../../running/runs/counted.ts";

/** The judge as whoever approves the plan should know it, beside the variants that it will grade. */
export async function judgeAhead(
  workspace: Workspace,
  { dataset, judge, backlog }: Facts,
): Promise<Pick<JudgeSummary, "name" | "pin" | "certificate" | "seats"> | undefined> {
  if (!judge || !dataset.plan.judge) return undefined;
  const stored = await countedVariants(workspace, dataset);
  const variants = [...stored, ...backlog.agents.map(({ variant }) => variant)];
  return {
    name: judge.name,
    pin: judge.pin ?? null,
    certificate: await certificateOf(workspace, judge, dataset.plan.judge),
    seats: seatsOf(judge, [...new Map(variants.map((it) => [it.name, it])).values()]),
  };
}
