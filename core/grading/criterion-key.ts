import type { Criterion } from "../../schemas/criterion.ts";
import type { Hash } from "../../schemas/primitives.ts";
import { contentKey } from "../system/hash.ts";
import { checkVersion } from "./checks/index.ts";

/**
 * Names what decides a grade, so that renaming or describing a criterion regrades nothing.
 * The task is not part of it: the run already names its task.
 */
export function criterionKey(criterion: Criterion): Hash {
  const { id, layer, description, ...deciding } = criterion;
  return contentKey("criterion", { ...deciding, checkVersion: checkVersion(criterion) });
}
