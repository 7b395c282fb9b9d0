import type { Criterion } from "../../schemas/criterion.ts";
import type { Hash } from "../../schemas/primitives.ts";
import { contentKey } from "../system/hash.ts";
import { checkVersion } from "./checks/index.ts";

const DECIDES_NOTHING = { id: undefined, layer: undefined, description: undefined };

/**
 * Names what decides a grade, so that renaming or describing a criterion regrades nothing.
 * The task is not part of it: the run already names its task.
 */
export function criterionKey(criterion: Criterion): Hash {
  const version = { checkVersion: checkVersion(criterion) };
  return contentKey("criterion", Object.assign(version, criterion, DECIDES_NOTHING));
}
