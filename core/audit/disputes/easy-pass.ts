import type { AnswerGroup } from "../../../schemas/audit.ts";
import type { Gates } from "../../../schemas/plan.ts";
import type { StrongVariants } from "./strong-variants.ts";
import type { RankedCase, Suspicion } from "./suspicion.ts";

/** The ranking weighs rejected answers, and cannot see a loose criterion. This is a convention. */
const EASY_PASS_SCORE = 0.25;

/** A judge's pass for next to nothing, or for weak variants where every strong one failed. */
export function easyPass(
  { content, answers }: RankedCase,
  strong: StrongVariants,
  gates: Gates,
): Suspicion | undefined {
  const isStrong = (variant: string): boolean => strong.names.has(variant);
  const suspicions = content.truth.criteria.flatMap(({ id, check }) => {
    if (check !== "judge") return [];
    const groups = answers.filter(({ criterion }) => criterion === id);
    const passes = groups.filter(({ accepted }) => accepted);
    const failed = new Set(groups.flatMap(({ accepted, variants }) => (accepted ? [] : variants)));
    const isUpset =
      [...strong.names].every((variant) => failed.has(variant)) &&
      !passes.some(({ variants }) => variants.some(isStrong));
    return passes.flatMap((group) => {
      if (group.terse) {
        const raised = !group.variants.every(isStrong);
        return suspect(group, "for a reply under a tenth of the usual length", raised);
      }
      const raised = strong.families >= gates.agreement;
      return isUpset ? suspect(group, "and failed every strong variant", raised) : [];
    });
  });
  return suspicions.find(({ raised }) => raised) ?? suspicions[0];
}

function suspect({ criterion, variants }: AnswerGroup, why: string, raised: boolean): Suspicion {
  const reason = `The judge passed ${variants.join(", ")} on ${criterion} ${why}.`;
  return { kind: "easy-pass", score: EASY_PASS_SCORE, reason, raised };
}
