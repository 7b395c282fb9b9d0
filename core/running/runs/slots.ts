import type { Hash } from "../../../schemas/primitives.ts";
import type { Slot } from "../../../schemas/run.ts";
import type { Store, TaskRef } from "../../base/store/store.ts";
import { inBatches } from "../../base/system/collections.ts";

const CASES_AT_ONCE = 1000;

/** The slots that no run fills, round by round, so that work which stops early is spread evenly. */
export async function emptySlots(
  store: Store,
  dataset: string,
  cases: readonly TaskRef[],
  variants: readonly { hash: Hash }[],
  rounds: number,
): Promise<Slot[]> {
  if (variants.length === 0) return [];
  const states = variants.map(({ hash }) => hash);
  const empty: Slot[] = [];
  for (const group of inBatches(cases, CASES_AT_ONCE)) {
    const runs = await store.runsOf(dataset, group, states);
    const filled = new Set(runs.filter(({ counted }) => counted).map(keyOf));
    for (const slot of slotsOf(group, variants, rounds)) {
      if (!filled.has(keyOf(slot))) empty.push(slot);
    }
  }
  return empty.sort((left, right) => left.round - right.round);
}

function* slotsOf(
  cases: readonly TaskRef[],
  variants: readonly { hash: Hash }[],
  rounds: number,
): Generator<Slot> {
  for (const { caseId, taskHash } of cases) {
    for (const { hash: variantHash } of variants) {
      for (let round = 1; round <= rounds; round++) yield { caseId, taskHash, variantHash, round };
    }
  }
}

function keyOf({ caseId, variantHash, round }: Slot): string {
  return `${variantHash} ${round} ${caseId}`;
}
