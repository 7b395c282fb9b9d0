import type { Audit } from "../../../schemas/audit.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import type { Variant } from "../../../schemas/run.ts";
import type { Dataset, Environment } from "../../dataset/loading/dataset.ts";
import type { RunSummary, Store } from "../../base/store/store.ts";
import { inBatches } from "../../base/system/collections.ts";
import { runsDigester } from "./runs-digester.ts";

const CASES_AT_ONCE = 50;

export type Variants = ReadonlyMap<Hash, Variant>;

/** A counted run, with as much of its variant as an audit weighs. */
export interface AuditedRun {
  id: Hash;
  variant: string;
  /** The variant's hash, unless its name says it all. */
  state: Hash | undefined;
  family: string;
}

export async function readVariants(store: Store, dataset: string): Promise<Variants> {
  return new Map((await store.variants(dataset)).map((variant) => [variant.hash, variant]));
}

export function asAuditedRun({ id, variantHash }: RunSummary, variants: Variants): AuditedRun {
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
  const digester = runsDigester();
  for await (const batch of auditedRunsOf(store, dataset, environment))
    for (const run of batch) digester.add(run);
  return digester.digest();
}

/** Whether the store holds just the runs that the audit read. It stops on finding more. */
export async function holdsRunsOf(
  audit: Pick<Audit, "runsDigest" | "coverage">,
  store: Store,
  dataset: Dataset,
  environment: Environment,
): Promise<boolean> {
  const digester = runsDigester();
  let runs = 0;
  for await (const batch of auditedRunsOf(store, dataset, environment)) {
    runs += batch.length;
    if (runs > audit.coverage.runs) return false;
    for (const run of batch) digester.add(run);
  }
  return digester.digest() === audit.runsDigest;
}

export function holdsRuns(
  store: Store,
  dataset: Dataset,
  { cases }: Environment,
): Promise<boolean> {
  const caseIds = cases.map(({ caseId }) => caseId);
  return store.hasRuns(dataset.name, caseIds);
}

async function* auditedRunsOf(
  store: Store,
  { name }: Dataset,
  environment: Environment,
): AsyncGenerator<AuditedRun[]> {
  const variants = await readVariants(store, name);
  for (const cases of inBatches(environment.cases, CASES_AT_ONCE)) {
    const runs = await store.runsOf(name, cases);
    yield runs.filter(({ counted }) => counted).map((run) => asAuditedRun(run, variants));
  }
}
