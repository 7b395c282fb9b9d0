import type { Variant } from "../../../schemas/run.ts";
import type { Agent } from "../agents/agent.ts";
import { loadAgents } from "../agents/load.ts";
import type { Dataset } from "../../dataset/loading/dataset.ts";
import { GroundsealError } from "../../base/errors.ts";
import type { Store } from "../../base/store/store.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";

/** The variants that run on a dataset: those named, else its plan's, else all that do not opt out. */
export async function lineupOf(
  workspace: Workspace,
  dataset: Dataset,
  names: readonly string[] | undefined = dataset.plan.variants,
): Promise<Agent[]> {
  if (names?.length === 0) return [];
  const agents = await loadAgents(workspace, names, dataset.plan);
  return agents.filter(({ datasets }) => names ?? datasets?.includes(dataset.name) ?? true);
}

/** Makes these the states that count under their names. */
export async function enlist(
  store: Store,
  dataset: string,
  variants: readonly Variant[],
): Promise<void> {
  const stored = await store.variants(dataset);
  await store.addRuns(dataset, async (writer) => {
    for (const variant of variants) {
      const earlier = stored.find(({ name }) => name === variant.name);
      if (earlier?.kind === "imported") throw nameTaken(dataset, variant.name);
      // A sandbox that came later does not clear the runs that were made without one.
      const isMarked = earlier?.hash === variant.hash && earlier.isolation === "none";
      await writer.putVariant(isMarked ? { ...variant, isolation: "none" } : variant);
    }
  });
}

/** An edited variant's runs stop counting at once, whether or not its new state has run yet. */
export async function followEdits(
  workspace: Workspace,
  { name: dataset, plan }: Dataset,
): Promise<void> {
  const store = await workspace.store();
  for (const { name, hash, family, kind } of await store.variants(dataset)) {
    if (kind === "imported") continue;
    // A variant that was removed, or cannot be read, has no newer state to give way to.
    const [agent] = await loadAgents(workspace, [name], plan).catch(() => []);
    if (!agent || (agent.variant.hash === hash && agent.variant.family === family)) continue;
    await enlist(store, dataset, [agent.variant]);
  }
}

function nameTaken(dataset: string, name: string): GroundsealError {
  return new GroundsealError(
    "invalid-input",
    `${dataset} has imported runs by a variant called ${name}, so variants/${name}.yaml cannot run on it.`,
    "Rename the file.",
  );
}
