import type { PlacedCase } from "../../dataset/loading/dataset.ts";
import { groupBy } from "../../base/system/collections.ts";

/** The ids of cases that set the same task, a group for each. Such a task weighs more in a score. */
export function repeatedTasks(cases: readonly PlacedCase[]): string[][] {
  const originals = cases.filter(({ content }) => content.twinOf === undefined);
  return [...groupBy(originals, ({ taskHash }) => taskHash).values()]
    .filter((alike) => alike.length > 1)
    .map((alike) => alike.map(({ caseId }) => caseId));
}
