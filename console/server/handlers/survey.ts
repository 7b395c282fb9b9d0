import { surveyDataset, type Survey } from "../../../core/results/reports.ts";
import type { Paging } from "../../../schemas/console/route.ts";
import type { ConsoleContext } from "../context.ts";

/** Runs and results are cut from the same survey, so the dataset is graded once for both. */
export function surveyOf(context: ConsoleContext, dataset: string): Promise<Survey> {
  return context.remember(dataset, "survey", () => surveyDataset(context.workspace, dataset));
}

export function pageFrom<Item, Shown>(
  all: readonly Item[],
  { offset, limit }: Paging,
  show: (item: Item) => Shown,
): { total: number; items: Shown[] } {
  return { total: all.length, items: all.slice(offset, offset + limit).map((item) => show(item)) };
}
