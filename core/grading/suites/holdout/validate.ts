import type { HoldoutCriterion } from "../../../../schemas/criteria/holdout.ts";
import type { Placement } from "../../criteria/run-check.ts";

export function validateHoldout({ id }: HoldoutCriterion, { environment }: Placement): string[] {
  const { engine } = environment.definition;
  return engine === "duckdb" ? [] : [`${id} needs the duckdb engine, not ${engine}`];
}
