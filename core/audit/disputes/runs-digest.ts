import type { Hash } from "../../../schemas/primitives.ts";
import type { Variant } from "../../../schemas/run.ts";
import type { Dataset, Environment, PlacedCase } from "../../dataset/cases.ts";
import type { RunSummary, Store } from "../../base/store.ts";
import { giveTurn, inTurns } from "../../base/system.ts";
import { inBatches } from "../../base/values.ts";
import { listKey } from "../../base/data.ts";
import { countedStore } from "../../running/runs.ts";
import { openRunsMemo, type MemoSetting, type RunsMemo } from "../memos/case-memo.ts";

const ID_BYTES = 32;
const FIRST_CAPACITY = 64;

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
  const { state, variant, family } = authorOf(variantHash, variants);
  return { id, state, variant, family };
}

export function authorOf(variantHash: Hash, variants: Variants): Omit<AuditedRun, "id"> {
  const variant = variants.get(variantHash);
  const state = variant?.kind === "imported" ? undefined : variantHash;
  return { state, variant: variant?.name ?? variantHash, family: variant?.family ?? "unknown" };
}

/**
 * Names the runs that an audit of this environment would read, whatever order they came in.
 * Nothing if the store holds no run of its cases at all, as in a fresh clone, or over `mostRuns`.
 */
export async function runsDigest(
  setting: MemoSetting,
  mostRuns = Infinity,
): Promise<Hash | undefined> {
  const { workspace, dataset, environment } = setting;
  const store = await countedStore(workspace, dataset);
  if (!(await holdsRuns(store, dataset, environment))) return undefined;
  if (!workspace.memory?.readsCache) return readDigest(store, setting, mostRuns);
  return (await openDigestMemo(setting))(() => readDigest(store, setting));
}

export function openDigestMemo(setting: MemoSetting): Promise<RunsMemo<Hash>> {
  return openRunsMemo(setting, "runs");
}

export function readDigest(store: Store, setting: MemoSetting): Promise<Hash>;
export function readDigest(
  store: Store,
  setting: MemoSetting,
  mostRuns: number,
): Promise<Hash | undefined>;
export async function readDigest(
  store: Store,
  { dataset, environment }: MemoSetting,
  mostRuns = Infinity,
): Promise<Hash | undefined> {
  const variants = await readVariants(store, dataset.name);
  const digester = runsDigester();
  let runs = 0;
  for (const cases of inBatches(environment.cases, CASES_AT_ONCE)) {
    const batch = (await store.runsOf(dataset.name, cases)).filter(({ counted }) => counted);
    runs += batch.length;
    if (runs > mostRuns) return undefined;
    for (const run of batch) digester.add(asAuditedRun(run, variants));
    await giveTurn();
  }
  return digester.digest();
}

export async function holdsRuns(
  store: Store,
  dataset: Dataset,
  { cases }: Environment,
): Promise<boolean> {
  const hasAny = (some: readonly PlacedCase[]): Promise<boolean> =>
    store.hasRuns(
      dataset.name,
      some.map(({ caseId }) => caseId),
    );
  // Naming every case costs more than the search, and the first ones nearly always answer.
  return (await hasAny(cases.slice(0, CASES_AT_ONCE))) || hasAny(cases.slice(CASES_AT_ONCE));
}

interface RunsDigester {
  add(run: { id: Hash; family: string }): void;
  /** The key of the sorted list of every run's "ID FAMILY". */
  digest(): Promise<Hash>;
}

/** Names a set of runs, whatever order they come in. Ids wait as bytes, a third of their text. */
export function runsDigester(): RunsDigester {
  let ids = Buffer.alloc(FIRST_CAPACITY * ID_BYTES);
  const families: string[] = [];
  const entryAt = (at: number): string =>
    `${ids.toString("hex", at * ID_BYTES, (at + 1) * ID_BYTES)} ${families[at] ?? ""}`;

  function* inOrder(): Generator<string> {
    // Each first byte is sorted apart, since one long sort could not be paused.
    const groups = Array.from({ length: 256 }, (): number[] => []);
    for (let at = 0; at < families.length; at++) groups[ids[at * ID_BYTES] ?? 0]?.push(at);
    for (const group of groups) yield* group.map(entryAt).sort();
  }

  return {
    add({ id, family }) {
      const end = families.length * ID_BYTES;
      if (end === ids.length) ids = Buffer.concat([ids], 2 * ids.length);
      ids.write(id, end, ID_BYTES, "hex");
      families.push(family);
    },
    digest: () => inTurns(listKey("runs", inOrder)),
  };
}
