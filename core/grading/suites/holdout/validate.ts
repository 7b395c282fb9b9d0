import type { HoldoutCriterion } from "../../../../schemas/criteria/holdout.ts";
import type { Placement } from "../../criteria/run-check.ts";
import { findDialect } from "../../../environments/evidence/engines.ts";

export function validateHoldout({ id }: HoldoutCriterion, { environment }: Placement): string[] {
  const { definition } = environment;
  return findDialect(definition)?.holdout
    ? []
    : [`${id} needs the duckdb engine, not ${definition.engine}`];
}
