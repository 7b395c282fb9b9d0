import type { Hash } from "../../schemas/primitives.ts";
import type { Variant } from "../../schemas/run.ts";
import type { Dataset, Environment } from "../dataset/dataset.ts";
import type { RunSummary, Store } from "../store/store.ts";
import { inBatches } from "../system/collections.ts";
import { runsDigester } from "./runs-digester.ts";

const CASES_AT_ONCE = 50;

export type Variants = ReadonlyMap<Hash, Variant>;

/** A counted run, with as much of its variant as an audit weighs. */
export interface Witness {
  id: Hash;
  variant: string;
  /** The variant's hash, unless its name says it all. */
  state: Hash | undefined;
  family: string;
}

export async function readVariants(store: Store, dataset: string): Promise<Variants> {
  return new Map((await store.variants(dataset)).map((variant) => [variant.hash, variant]));
}

export function witnessOf({ id, variantHash }: RunSummary, variants: Variants): Witness {
  const variant = variants.get(variantHash);
  const state = variant?.kind === "imported" ? undefined : variantHash;
  return { id, state, variant: variant?.name ?? variantHash, family: variant?.family ?? "unknown" };
}

/**
 * Names the runs that an audit of this environment would read, whatever order they came in.
 * Nothing if the store holds no run of its cases at all, as in a fresh clone.
 */
export async function runsDigest(
  store: Store,
  dataset: Dataset,
  environment: Environment,
): Promise<Hash | undefined> {
  if (!(await holdsRuns(store, dataset, environment))) return undefined;
  const variants = await readVariants(store, dataset.name);
  const digester = runsDigester();
  for (const cases of inBatches(environment.cases, CASES_AT_ONCE)) {
    for (const run of await store.runsOf(dataset.name, cases)) {
      if (run.counted) digester.add(witnessOf(run, variants));
    }
  }
  return digester.digest();
}

export function holdsRuns(
  store: Store,
  dataset: Dataset,
  { cases }: Environment,
): Promise<boolean> {
  const caseIds = cases.map(({ caseId }) => caseId);
  return store.hasRuns(dataset.name, caseIds);
}
