import type { Dataset, Environment } from "../core/dataset/dataset.ts";
import { GroundsealError } from "../core/errors.ts";

/** The environment that `--environment` names, or else the dataset's only one. */
export async function chosenEnvironment(dataset: Dataset, given?: string): Promise<Environment> {
  const { environmentNamed } = await import("../core/dataset/dataset.ts");
  const names = dataset.plan.environments;
  const name = given ?? (names[1] ? undefined : names[0]);
  if (name !== undefined) return environmentNamed(dataset, name);
  const hint = `Add --environment with one of: ${names.join(", ")}.`;
  throw new GroundsealError("usage", `${dataset.name} has several environments.`, hint);
}
