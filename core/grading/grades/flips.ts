import type { Flip } from "../../../schemas/flip.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import type { Store } from "../../base/store.ts";
import { gradesUnder, type GradedCase, type GradedRun } from "./grade-cases.ts";
import { verdictOf } from "../criteria/verdict.ts";

export function isPending({ grades }: GradedRun): boolean {
  return grades.some(({ pending }) => pending);
}

/** Variants are given by their hash. A run that is pending, or was never graded under the baseline, cannot flip. */
export function flipsSince(baseline: readonly Hash[], { placed, runs }: GradedCase): Flip[] {
  return runs.flatMap((run) => {
    const { earlier, verdict: to, variantHash: variant, round } = run;
    const before = gradesUnder(baseline, earlier);
    const from = before && !isPending(run) ? verdictOf(before) : to;
    return from === to ? [] : [{ case: placed.caseId, variant, round, from, to }];
  });
}

export async function withVariantNames(
  store: Store,
  dataset: string,
  flips: readonly Flip[],
): Promise<Flip[]> {
  const names = new Map((await store.variants(dataset)).map(({ hash, name }) => [hash, name]));
  return flips.map((flip) => ({ ...flip, variant: names.get(flip.variant) ?? flip.variant }));
}
