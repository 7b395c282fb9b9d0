import type { AnswerGroup } from "../../schemas/audit.ts";
import type { Gates } from "../../schemas/plan.ts";
import { groupBy, sum } from "../system/collections.ts";
import { plural } from "../system/text.ts";
import { rounded } from "./answer-groups.ts";
import type { Suspicion } from "./suspicion.ts";

/** The key's author has a vote too, so that three families in agreement outrank two. */
const AUTHOR_WEIGHT = 1;
/** A run that failed in another way doubts the key, but does not back this answer either. */
const BYSTANDER_SHARE = 0.5;
/** Weights are stored rounded. */
const TOLERANCE = 0.001;

/** The rejected answer that most calls the truth into doubt, if runs agree on any. */
export function rejectedAnswer(
  answers: readonly AnswerGroup[],
  gates: Gates,
): Suspicion | undefined {
  return [...groupBy(answers, ({ criterion }) => criterion).values()]
    .flatMap((groups) => groups.flatMap((group) => weigh(group, groups, gates) ?? []))
    .sort((left, right) => Number(right.raised) - Number(left.raised) || right.score - left.score)
    .at(0);
}

function weigh(
  group: AnswerGroup,
  groups: readonly AnswerGroup[],
  gates: Gates,
): Suspicion | undefined {
  if (group.accepted || group.answer === null) return undefined;
  const passing = groups.filter(({ accepted }) => accepted);
  const passWeight = sum(passing.map(({ weight }) => weight));
  const bystanders = sum(groups.map(({ weight }) => weight)) - group.weight - passWeight;

  const raised = group.families.length >= gates.agreement && group.weight + TOLERANCE >= passWeight;
  if (!raised && group.families.length < 2 && groups.length > 1) return undefined;
  const against = AUTHOR_WEIGHT + passWeight + BYSTANDER_SHARE * bystanders;
  return {
    kind: "rejected-answer",
    score: rounded(group.weight / (group.weight + against)),
    reason: explain(
      group,
      sum(groups.map(({ runs }) => runs)),
      sum(passing.map(({ runs }) => runs)),
    ),
    raised,
  };
}

function explain({ answer, runs, families }: AnswerGroup, total: number, passed: number): string {
  const who = `${runs} of ${plural(total, "run")}, from ${plural(families.length, "family", "families")},`;
  const others = passed === 0 ? "none passed" : `${passed} passed`;
  return `${who} answered ${JSON.stringify(answer)}, which the truth rejects; ${others}.`;
}
