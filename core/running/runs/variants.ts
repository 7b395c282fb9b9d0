import type { Variant } from "../../../schemas/run.ts";
import type { Agent } from "../agents/agent.ts";
import { loadAgents } from "../agents/load.ts";
import type { Dataset } from "../../dataset/loading/dataset.ts";
import { GroundsealError } from "../../base/errors.ts";
import type { Store } from "../../base/store/store.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";

/** The variants that run on a dataset: those named, else its plan's, else all that do not opt out. */
export async function agentsFor(
  workspace: Workspace,
  dataset: Pick<Dataset, "name" | "plan">,
  names: readonly string[] | undefined = dataset.plan.variants,
): Promise<Agent[]> {
  if (names?.length === 0) return [];
  const agents = await loadAgents(workspace, names, dataset.plan);
  return agents.filter(({ datasets }) => names ?? datasets?.includes(dataset.name) ?? true);
}

/** Records these as the states that ran last under their names. */
export async function recordVariants(
  store: Store,
  dataset: string,
  variants: readonly Variant[],
): Promise<void> {
  const [last, stored] = await Promise.all([store.variants(dataset), store.variantStates(dataset)]);
  await store.addRuns(dataset, async (writer) => {
    for (const variant of variants) {
      if (last.some(({ name, kind }) => name === variant.name && kind === "imported"))
        throw nameTaken(dataset, variant.name);
      // A sandbox that came later does not clear the runs that were made without one.
      const isMarked = stored.find(({ hash }) => hash === variant.hash)?.isolation === "none";
      await writer.putVariant(isMarked ? { ...variant, isolation: "none" } : variant);
    }
  });
}

function nameTaken(dataset: string, name: string): GroundsealError {
  return new GroundsealError(
    "invalid-input",
    `${dataset} has imported runs by a variant called ${name}, so variants/${name}.yaml cannot run on it.`,
    "Rename the file.",
  );
}
