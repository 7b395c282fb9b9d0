import type { AnswerGroup } from "../../schemas/audit.ts";
import type { Criterion } from "../../schemas/criterion.ts";
import type { Grade } from "../../schemas/grade.ts";
import { groupBy, sum, unique } from "../system/collections.ts";
import { compareBytewise } from "../system/text.ts";
import type { Witness } from "./runs-digest.ts";

export interface GradedWitness extends Witness {
  /** In the order of the case's criteria. */
  grades: readonly Grade[];
}

/** Who answered what on one case: by criterion, and the weightiest answer first. */
export function groupAnswers(
  criteria: readonly Criterion[],
  runs: readonly GradedWitness[],
): AnswerGroup[] {
  return criteria.flatMap(({ id }, position) => groupByAnswer(id, position, runs));
}

function groupByAnswer(
  criterion: string,
  position: number,
  runs: readonly GradedWitness[],
): AnswerGroup[] {
  const votes = runs.flatMap(({ variant, family, grades }) => {
    const { outcome, answer = null } = grades[position] ?? {};
    const isDecided = outcome === "pass" || outcome === "fail";
    return isDecided ? [{ variant, family, answer, accepted: outcome === "pass" }] : [];
  });
  const votesByFamily = groupBy(votes, ({ family }) => family);
  const groups = groupBy(votes, ({ answer, accepted }) => JSON.stringify([answer, accepted]));

  return [...groups]
    .sort(([left], [right]) => compareBytewise(left, right))
    .map(([, group]) => {
      const families = unique(group.map(({ family }) => family)).sort();
      // Models of one family share their mistakes, so together they have one vote.
      const shareOf = (family: string): number =>
        group.filter((vote) => vote.family === family).length /
        (votesByFamily.get(family)?.length ?? 1);
      return {
        criterion,
        answer: group[0]?.answer ?? null,
        accepted: group[0]?.accepted ?? false,
        runs: group.length,
        weight: rounded(sum(families.map(shareOf))),
        variants: unique(group.map(({ variant }) => variant)).sort(),
        families,
      };
    })
    .sort((left, right) => right.weight - left.weight);
}

/** Keeps records short, and lets thirds that add up to one compare as equal to it. */
export function rounded(number: number): number {
  return Number(number.toFixed(4));
}
