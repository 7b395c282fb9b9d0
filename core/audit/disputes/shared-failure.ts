import type { AnswerGroup } from "../../../schemas/audit.ts";
import type { Gates } from "../../../schemas/plan.ts";
import { groupBy, sum } from "../../base/system/collections.ts";
import { isRival } from "./ranking/ballots.ts";
import type { StrongVariants } from "./strong-variants.ts";
import type { RankedCase, Suspicion } from "./suspicion.ts";

/** By id, the cases on which every run of every strong variant fails in one way. */
export function sharedFailures(
  cases: readonly RankedCase[],
  strong: StrongVariants,
  gates: Gates,
): Map<string, Suspicion> {
  const failures = new Map<string, Suspicion>();
  if (strong.names.size < 2) return failures;
  const leads = passLeads(cases.flatMap(({ answers }) => answers));
  for (const { caseId, answers, score } of cases) {
    const shared = answers.filter((group) => isSharedByStrong(group, answers, strong));
    const own = passLeads(answers);
    // A pass shows that it can be met, and what most runs fail on other cases is merely hard.
    const telling = shared.find(
      ({ criterion }) =>
        strong.families >= gates.agreement &&
        (leads.get(criterion) ?? 0) >= (own.get(criterion) ?? 0) &&
        !answers.some((other) => other.criterion === criterion && other.accepted),
    );
    const group = telling ?? shared[0];
    if (!group) continue;
    const reason = explain(group, strong);
    failures.set(caseId, { kind: "shared-failure", score, reason, raised: telling !== undefined });
  }
  return failures;
}

function isSharedByStrong(
  group: AnswerGroup,
  answers: readonly AnswerGroup[],
  { names }: StrongVariants,
): boolean {
  const strongIn = ({ variants }: AnswerGroup): number =>
    variants.filter((variant) => names.has(variant)).length;
  return (
    isRival(group) &&
    strongIn(group) === names.size &&
    answers.every(
      (one) => one === group || one.criterion !== group.criterion || strongIn(one) === 0,
    )
  );
}

/** By criterion id, the runs that pass less the runs that fail. */
function passLeads(answers: readonly AnswerGroup[]): Map<string, number> {
  return new Map(
    [...groupBy(answers, ({ criterion }) => criterion)].map(([id, groups]) => [
      id,
      sum(groups.map(({ accepted, runs }) => (accepted ? runs : -runs))),
    ]),
  );
}

function explain({ criterion, answer, failure }: AnswerGroup, { names }: StrongVariants): string {
  const way = answer === null ? JSON.stringify(failure) : `they answer ${JSON.stringify(answer)}`;
  return `The ${names.size} strongest variants all fail ${criterion} in the same way: ${way}.`;
}
