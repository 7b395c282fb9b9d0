// Which runs count is derived from this checkout's variant files and the stored runs. It is never
// written down, so no reader and no other checkout can change it.
import type { Variant } from "../../../schemas/run.ts";
import type { Store } from "../../base/store.ts";
import { readOnce, type Workspace } from "../../base/workspace.ts";
import type { Dataset } from "../../dataset/cases.ts";

type Planned = Pick<Dataset, "name" | "plan">;

/** The store as this checkout sees it: a variant's runs in any other state are left out. */
export async function countedStore(workspace: Workspace, dataset: Planned): Promise<Store> {
  const store = await workspace.store();
  const variants = await countedVariants(workspace, dataset);
  const hashes = variants.map(({ hash }) => hash);
  return {
    ...store,
    variants: () => Promise.resolve(variants),
    runsOf: (name, tasks, states = hashes) => store.runsOf(name, tasks, states),
    countRunsByCase: (name, ids, states = hashes) => store.countRunsByCase(name, ids, states),
  };
}

/**
 * The state that counts under each name, oldest first. It is what the variant's file says now,
 * whether or not that has run yet. Without a readable file, it is the state that ran last.
 */
export function countedVariants(workspace: Workspace, dataset: Planned): Promise<Variant[]> {
  return readOnce(workspace, ["counted", dataset.name, dataset.plan], async () => {
    const stored = await (await workspace.store()).archivedVariants(dataset.name);
    const states = stored.map(({ variant }) => variant);
    const last = stored.flatMap(({ variant, superseded }) => (superseded ? [] : variant));

    const counted = new Map(last.map((variant) => [variant.name, variant]));
    for (const { name, kind } of last) {
      const [now] = kind === "imported" ? [] : await variantsHere(workspace, dataset, [name]);
      if (now) counted.set(name, now);
    }
    const isUnclaimed = ({ hash }: Variant): boolean =>
      states.some((state) => state.hash === hash) &&
      ![...counted.values()].some((variant) => variant.hash === hash);
    // A copy of a variant's earlier file, under a new name, takes up that state's runs.
    for (const copy of states.some(isUnclaimed) ? await variantsHere(workspace, dataset) : []) {
      if (!counted.has(copy.name) && isUnclaimed(copy)) counted.set(copy.name, copy);
    }
    return inStoredOrder([...counted.values()], states);
  });
}

/** One for each hash, and last those that have never run. */
function inStoredOrder(variants: readonly Variant[], states: readonly Variant[]): Variant[] {
  const known = states.flatMap((state) => {
    const alike = variants.filter(({ hash }) => hash === state.hash);
    const variant = alike.find(({ name }) => name === state.name) ?? alike[0];
    // Its isolation tells how its runs were made, which no file can change.
    return variant ? { ...state, name: variant.name, family: variant.family } : [];
  });
  const unrun = variants.filter(({ hash }) => !known.some((state) => state.hash === hash));
  return [...known, ...new Map(unrun.map((variant) => [variant.hash, variant])).values()];
}

/** The named variants as their files have them, or else the dataset's own. None if unreadable. */
async function variantsHere(
  workspace: Workspace,
  dataset: Planned,
  names?: readonly string[],
): Promise<Variant[]> {
  if (workspace.variants) {
    return workspace.variants.filter(({ name }) => names?.includes(name) ?? true);
  }
  // Every provider's and agent's code comes with it, which imported runs have no use for.
  const { agentsFor } = await import("./variants.ts");
  const agents = await agentsFor(workspace, dataset, names).catch(() => []);
  return agents.map(({ variant }) => variant);
}
