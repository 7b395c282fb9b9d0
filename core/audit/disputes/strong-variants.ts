import type { AnswerGroup, Coverage, Panel } from "../../../schemas/audit.ts";
import { groupBy, oncePer, unique } from "../../base/values.ts";
import type { Gates } from "../../../schemas/plan.ts";
import { isForKey, isRival } from "./ranking/ballots.ts";
import type { RankedCase, Suspicion } from "./suspicion.ts";

/** The more accurate half of the variants. */
interface StrongVariants {
  names: ReadonlySet<string>;
  families: number;
}

export function strongVariants({ variants }: Panel, coverage: Coverage): StrongVariants {
  const accuracies = variants.map(({ accuracy }) => accuracy).sort((left, right) => left - right);
  const median = accuracies[Math.floor(accuracies.length / 2)] ?? 0;
  const names = new Set(variants.flatMap(({ name, accuracy }) => (accuracy >= median ? name : [])));
  const members = coverage.variants.filter(({ name }) => names.has(name));
  return { names, families: unique(members.map(({ family }) => family)).length };
}

/** By id, the cases on which every run of every strong variant fails in one way. */
export function sharedFailures(
  cases: readonly RankedCase[],
  strong: StrongVariants,
  gates: Gates,
): Map<string, Suspicion> {
  const failures = new Map<string, Suspicion>();
  if (strong.names.size < 2) return failures;
  const leads = passLeads(cases);
  const suspicionOf = oncePer((answers: readonly AnswerGroup[]) => {
    const shared = answers.filter((group) => isSharedByStrong(group, answers, strong));
    const own = passLeads([{ answers }]);
    // A pass shows that it can be met, and what most runs fail on other cases is merely hard.
    const telling = shared.find(
      ({ criterion }) =>
        strong.families >= gates.agreement &&
        (leads.get(criterion) ?? 0) >= (own.get(criterion) ?? 0) &&
        !answers.some((other) => other.criterion === criterion && isForKey(other)),
    );
    const group = telling ?? shared[0];
    return group && { reason: explain(group, strong), raised: telling !== undefined };
  });
  for (const { caseId, answers, score } of cases) {
    const found = suspicionOf(answers);
    if (found) failures.set(caseId, { kind: "shared-failure", score, ...found });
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
function passLeads(cases: readonly { answers: readonly AnswerGroup[] }[]): Map<string, number> {
  const leads = new Map<string, number>();
  for (const [answers, { length }] of groupBy(cases, (one) => one.answers)) {
    for (const group of answers) {
      const lead = isForKey(group) ? group.runs : -group.runs;
      leads.set(group.criterion, (leads.get(group.criterion) ?? 0) + lead * length);
    }
  }
  return leads;
}

function explain({ criterion, answer, failure }: AnswerGroup, { names }: StrongVariants): string {
  const way = answer === null ? JSON.stringify(failure) : `they answer ${JSON.stringify(answer)}`;
  return `The ${names.size} strongest variants all fail ${criterion} in the same way: ${way}.`;
}

/** The ranking weighs rejected answers, and cannot see a loose criterion. This is a convention. */
const EASY_PASS_SCORE = 0.25;

/** A judge's pass for next to nothing, or for weak variants where every strong one failed. */
export function easyPass(
  { content, answers }: RankedCase,
  strong: StrongVariants,
  gates: Gates,
): Suspicion | undefined {
  if (content.truth.criteria.every(({ check }) => check !== "judge")) return undefined;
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
