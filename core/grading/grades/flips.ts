import type { Flip, MendedCheck } from "../../../schemas/flip.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import type { Store } from "../../base/store.ts";
import { gradesUnder, type GradedCase, type GradedRun } from "./grade-cases.ts";
import { verdictOf } from "../criteria/verdict.ts";
import { criterionKey } from "../criteria/criterion-key.ts";
import { mendedSince } from "../criteria/versions.ts";
import type { KeyedGrader } from "./graders.ts";

export function isPending({ grades }: GradedRun): boolean {
  return grades.some(({ pending }) => pending);
}

/** Variants are given by their hash. A run that is pending, or was never graded under the baseline, cannot flip. */
export function flipsSince(baseline: readonly Hash[], graded: GradedCase): Flip[] {
  return graded.runs.flatMap((run) => {
    const { earlier, verdict: to, variantHash: variant, round } = run;
    const before = gradesUnder(baseline, earlier);
    const from = before && !isPending(run) ? verdictOf(before) : to;
    if (from === to) return [];
    const mended = mendsBehind(run, baseline, graded.graders);
    const flip = { case: graded.placed.caseId, variant, round, from, to };
    return mended.length > 0 ? { ...flip, mended } : flip;
  });
}

/** The checks that decide this run otherwise than in the baseline, with only their version changed. */
function mendsBehind(
  { earlier, grades }: GradedRun,
  baseline: readonly Hash[],
  graders: readonly KeyedGrader[],
): MendedCheck[] {
  const before = gradesUnder(baseline, earlier) ?? [];
  // A twin is decided by the check of its conclusion.
  const movedTwins = graders.flatMap(({ criterion }, at) =>
    criterion.check === "twin" && before[at]?.outcome !== grades[at]?.outcome
      ? criterion.conclusion
      : [],
  );
  const byCheck = new Map<string, MendedCheck>();
  for (const [at, { criterion, grader }] of graders.entries()) {
    for (let version = 1; version < grader.version; version += 1) {
      const was = before[baseline.indexOf(criterionKey(criterion, { ...grader, version }))];
      const hasMoved = was?.outcome !== grades[at]?.outcome || movedTwins.includes(criterion.id);
      const mended = was && hasMoved && mendedSince(criterion.check, grader, version);
      if (mended) byCheck.set(criterion.check, mended);
    }
  }
  return [...byCheck.values()];
}

export async function withVariantNames(
  store: Store,
  dataset: string,
  flips: readonly Flip[],
): Promise<Flip[]> {
  const names = new Map((await store.variants(dataset)).map(({ hash, name }) => [hash, name]));
  return flips.map((flip) => ({ ...flip, variant: names.get(flip.variant) ?? flip.variant }));
}
