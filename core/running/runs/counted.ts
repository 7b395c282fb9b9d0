// Which runs count is derived from this checkout's variant files and the stored runs. It is never
// written down, so no reader and no other checkout can change it.
import type { UnreadableVariant, Variant } from "../../../schemas/run.ts";
import type { Store } from "../../base/store.ts";
import { readOnce, type Workspace } from "../../base/workspace.ts";
import type { Dataset } from "../../dataset/cases.ts";
import { hasFile } from "./identity.ts";
import type { VariantsRead } from "./variants.ts";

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
    runsOfCases: (name, tasks, states = hashes) => store.runsOfCases(name, tasks, states),
    countRunsByCase: (name, ids, states = hashes) => store.countRunsByCase(name, ids, states),
  };
}

/**
 * The state that counts under each name, oldest first. It is what the variant's file says now,
 * whether or not that has run yet. Without a readable file, it is the state that ran last.
 */
export async function countedVariants(workspace: Workspace, dataset: Planned): Promise<Variant[]> {
  return (await readCounted(workspace, dataset)).variants;
}

/** The variants whose last state counts only because their file, which is there, cannot be read. */
export async function unreadableVariants(
  workspace: Workspace,
  dataset: Planned,
): Promise<UnreadableVariant[]> {
  return (await readCounted(workspace, dataset)).unreadable;
}

export function unreadableCaution({ name, cause }: UnreadableVariant): string {
  return `The file of ${name} cannot be read, so the runs of its last state count, and may be out of date: ${cause}`;
}

function readCounted(workspace: Workspace, dataset: Planned): Promise<VariantsRead> {
  return readOnce(workspace, ["counted", dataset.name, dataset.plan], async () => {
    const stored = await (await workspace.store()).archivedVariants(dataset.name);
    const states = stored.map(({ variant }) => variant);
    const last = stored.flatMap(({ variant, superseded }) => (superseded ? [] : variant));

    const names = last.filter(hasFile).map(({ name }) => name);
    const { variants: now, unreadable } = await variantsHere(workspace, dataset, names);
    const counted = new Map([...last, ...now].map((variant) => [variant.name, variant]));
    const isUnclaimed = ({ hash }: Variant): boolean =>
      states.some((state) => state.hash === hash) &&
      ![...counted.values()].some((variant) => variant.hash === hash);
    // A copy of a variant's earlier file, under a new name, takes up that state's runs.
    const all = states.some(isUnclaimed) ? await variantsHere(workspace, dataset) : undefined;
    for (const copy of all?.variants ?? []) {
      if (!counted.has(copy.name) && isUnclaimed(copy)) counted.set(copy.name, copy);
    }
    return { variants: inStoredOrder([...counted.values()], states), unreadable };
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

/** Of the named variants, or else the dataset's own, those that have a file here. */
async function variantsHere(
  workspace: Workspace,
  dataset: Planned,
  names?: readonly string[],
): Promise<VariantsRead> {
  if (workspace.variants) {
    const variants = workspace.variants.filter(({ name }) => names?.includes(name) ?? true);
    return { variants, unreadable: [] };
  }
  if (names?.length === 0) return { variants: [], unreadable: [] };
  // Every provider's and agent's code comes with it, which imported runs have no use for.
  const { readEachVariant } = await import("./variants.ts");
  return readEachVariant(workspace, dataset, names);
}
