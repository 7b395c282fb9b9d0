import type { Criterion } from "../../../schemas/criterion.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { contentKey } from "../../base/data.ts";
import type { Grader } from "./run-check.ts";

/** So that renaming or describing a criterion regrades nothing. */
const DECIDES_NOTHING = {
  id: undefined,
  layer: undefined,
  description: undefined,
  costly: undefined,
};

export function criterionKey(
  criterion: Criterion,
  { version, inputs }: Omit<Grader, "grade">,
): Hash {
  const deciding = Object.assign({ checkVersion: version, inputs }, criterion, DECIDES_NOTHING);
  return contentKey("criterion", deciding);
}
