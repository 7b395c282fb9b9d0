import type { EnvironmentLoad } from "../../../schemas/kusto-load.ts";
import { requireValid, type Dataset, type Environment } from "../../dataset/cases.ts";
import { loadVisibleAndHidden, type LoadOptions } from "../../environments/evidence.ts";
import { findEventTable } from "./event-table.ts";
import { variationFiles } from "./hidden-files.ts";
import { beforeMutation, executedCriteria } from "./mistakes.ts";

/** Loads the evidence, and then the hidden variations of its detections. */
export async function loadWithVariations(
  dataset: Dataset,
  given: Environment,
  options?: LoadOptions,
): Promise<EnvironmentLoad> {
  // Mutations are made from the loaded evidence, so their lack must not stop it from loading.
  const environment = beforeMutation(given);
  requireValid([environment]);
  const variations = environment.cases.flatMap((placed) =>
    executedCriteria(placed).flatMap((criterion) => {
      const table = findEventTable(environment.definition, criterion.table)?.name ?? "";
      return variationFiles(dataset.snapshot, placed, criterion).map((file) => ({ table, file }));
    }),
  );
  return loadVisibleAndHidden(dataset, environment, variations, options);
}
