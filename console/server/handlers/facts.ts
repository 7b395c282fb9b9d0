import { currentFacts, type Facts } from "../../../core/pipeline/certifying.ts";
import type { ConsoleContext } from "../context.ts";

/** The inbox and the checkpoints rest on the same facts, so the runs are read once for both. */
export function factsOf({ workspace, remember }: ConsoleContext, dataset: string): Promise<Facts> {
  return remember(dataset, "facts", () => currentFacts(workspace, dataset));
}
