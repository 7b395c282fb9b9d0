import type { Hash } from "../../../schemas/primitives.ts";
import { sha256, shortHash } from "../../base/data.ts";
import { caseHash, type PlacedCase } from "../../dataset/cases.ts";
import { invalidKey } from "./key-defects.ts";
import type { Suspicion } from "./suspicion.ts";

/** What an audit needs of a case that no run and no other case can change. */
export interface CaseFacts {
  hash: Hash;
  mark: string;
  invalidKey?: Suspicion;
}

export function factsOf(placed: PlacedCase): CaseFacts {
  const { content } = placed;
  return { hash: caseHash(content), mark: taskMark(placed), invalidKey: invalidKey(content) };
}

export function taskMark({ caseId, taskHash }: PlacedCase): string {
  return shortHash(sha256(`${taskHash} ${caseId}`));
}
