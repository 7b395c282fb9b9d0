import type { StaleRuns } from "../../../schemas/console/runs.ts";
import { inBatches, sum } from "../../base/values.ts";
import type { Store } from "../../base/store.ts";
import type { Survey } from "./survey.ts";

const CASES_AT_ONCE = 500;

/** One variant's runs that count for nothing now, by case. */
export interface StaleOfVariant {
  name: string;
  task: ReadonlyMap<string, number>;
  variant: ReadonlyMap<string, number>;
}

export async function findStaleRuns(
  store: Store,
  { dataset, report, runsByCase }: Survey,
): Promise<StaleOfVariant[]> {
  const states = await store.variantStates(dataset.name);
  const present = new Set(report.variants.map(({ hash }) => hash));
  async function runsEver(hashes: string[]): Promise<[string, number][]> {
    const counts: [string, number][] = [];
    if (hashes.length === 0) return counts;
    for (const ids of inBatches([...runsByCase.keys()], CASES_AT_ONCE))
      counts.push(...(await store.countRunsByCase(dataset.name, ids, hashes)));
    return counts;
  }

  const found: StaleOfVariant[] = [];
  for (const { name, hash } of report.variants) {
    const counted = (id: string): number =>
      runsByCase.get(id)?.filter((run) => run.variant === name && run.kinds.includes("counted"))
        .length ?? 0;
    const ever = await runsEver(report.stale > 0 ? [hash] : []);
    const earlier = states.filter((state) => state.name === name && !present.has(state.hash));
    found.push({
      name,
      task: new Map(ever.map(([id, runs]) => [id, runs - counted(id)])),
      variant: new Map(await runsEver(earlier.map((state) => state.hash))),
    });
  }
  return found;
}

export function countStaleRuns(
  stale: readonly StaleOfVariant[],
  cases: readonly { id: string }[],
): Omit<StaleRuns, "dropped"> {
  const total = (cause: "task" | "variant"): number =>
    sum(
      stale
        .map((one) => one[cause])
        .map((byCase) => (byCase.size === 0 ? 0 : sum(cases.map(({ id }) => byCase.get(id) ?? 0)))),
    );
  return { task: total("task"), variant: total("variant") };
}

/** The runs that are left under an id that no case has any more. */
export async function runsOfDropped(
  store: Store,
  { dataset, report, runsByCase }: Survey,
  id: string | undefined,
): Promise<number> {
  if (!id || runsByCase.has(id)) return 0;
  const hashes = report.variants.map(({ hash }) => hash);
  return (await store.countRunsByCase(dataset.name, [id], hashes)).get(id) ?? 0;
}
