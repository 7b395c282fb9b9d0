import type { Grade } from "../../../../schemas/grade.ts";
import type { Hash } from "../../../../schemas/primitives.ts";
import type { EvaluatorId, EvaluatorScore } from "../../../../schemas/rule-generation.ts";
import { groupBy, mean } from "../../../base/values.ts";
import { EVALUATOR_NAMES, evaluatorOf, isEvaluatorId } from "./evaluator-names.ts";
import { MISSING_INDEX } from "./screen.ts";
import type { SuiteCounter } from "../suite.ts";

const MEASURES = ["score", "precision", "recall"] as const;

interface Tally extends Pick<EvaluatorScore, "scored" | "unsettled" | "notApplicable" | "skipped"> {
  /** Each measure's mean on every case that has a scored run. */
  means: Record<(typeof MEASURES)[number], number[]>;
}

/** Sums up each evaluator's grades, by variant, as the cases stream past. */
export function evaluatorCounter(): SuiteCounter {
  const tallies = new Map<EvaluatorId, Map<Hash, Tally>>();
  return {
    add({ placed, runs }) {
      for (const [at, criterion] of placed.content.truth.criteria.entries()) {
        const id = evaluatorOf(criterion);
        if (id === undefined) continue;
        const byVariant = tallies.get(id) ?? new Map<Hash, Tally>();
        tallies.set(id, byVariant);
        for (const [hash, own] of groupBy(runs, (run) => run.variantHash)) {
          const grades = own.flatMap((run) => run.grades[at] ?? []);
          byVariant.set(hash, withCase(byVariant.get(hash) ?? emptyTally(), grades));
        }
      }
    },
    fields(variants) {
      const ids = Object.keys(EVALUATOR_NAMES).filter(isEvaluatorId);
      const evaluators = ids
        .filter((id) => tallies.has(id))
        .map((id) => ({
          id,
          ...EVALUATOR_NAMES[id],
          variants: variants.map(({ name, hash }) => ({
            name,
            hash,
            ...scoreOf(id, tallies.get(id)?.get(hash) ?? emptyTally()),
          })),
        }));
      return { evaluators };
    },
  };
}

function emptyTally(): Tally {
  const means = { score: [], precision: [], recall: [] };
  return { scored: 0, unsettled: 0, notApplicable: 0, skipped: 0, means };
}

function withCase(tally: Tally, grades: readonly Grade[]): Tally {
  const scored = grades.filter(({ outcome }) => outcome !== "not-applicable");
  const skipped = grades.filter(
    ({ outcome, answer }) => outcome === "not-applicable" && answer === MISSING_INDEX,
  );
  tally.scored += scored.length;
  tally.unsettled += scored.filter(({ outcome }) => outcome === "unsettled").length;
  tally.skipped += skipped.length;
  tally.notApplicable += grades.length - scored.length - skipped.length;
  if (scored.length === 0) return tally;
  for (const measure of MEASURES)
    tally.means[measure].push(mean(scored.map(({ metrics }) => metrics?.[measure] ?? 0)));
  return tally;
}

function scoreOf(
  id: EvaluatorId,
  { means, ...counts }: Tally,
): Omit<EvaluatorScore, "name" | "hash"> {
  if (counts.scored === 0) return { mean: null, ...counts };
  const parts = id === "mitre-accuracy" && {
    precision: mean(means.precision),
    recall: mean(means.recall),
  };
  return { mean: mean(means.score), ...parts, ...counts };
}
