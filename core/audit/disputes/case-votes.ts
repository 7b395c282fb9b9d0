import type { Store } from "../../base/store.ts";
import type { GradedCase } from "../../grading/grades.ts";
import { votesOn, type Vote } from "./answer-groups.ts";
import { auditedRuns } from "./runs-collector.ts";
import { readVariants } from "./runs-digest.ts";

/** The votes that a dispute's answers to one criterion add up, each with its run. */
export async function votesInCase(
  store: Store,
  dataset: string,
  graded: GradedCase,
  criterionId: string,
): Promise<readonly Vote[]> {
  const { criteria } = graded.placed.content.truth;
  const position = criteria.findIndex(({ id }) => id === criterionId);
  const criterion = criteria[position];
  if (!criterion) return [];
  const runs = await auditedRuns(store, await readVariants(store, dataset), graded);
  return votesOn(criterion, position, runs);
}
