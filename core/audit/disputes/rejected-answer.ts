import type { AnswerGroup } from "../../../schemas/audit.ts";
import type { Gates } from "../../../schemas/plan.ts";
import { aboutPeers } from "../../base/records.ts";
import { oncePer, plural, sum } from "../../base/values.ts";
import { isForKey, isRival } from "./ranking/ballots.ts";
import type { RankedCase, Suspicion } from "./suspicion.ts";

/** Three quarters of the families' votes, and two thirds, less what rounding takes from weights. */
const CLEAR_MAJORITY = 0.749;
const MAJORITY = 0.666;
/** Up to this many cases, people can afford to read what a smaller majority doubts. */
const SMALL_ENVIRONMENT = 200;
const LIKELIER_THAN_NOT = 0.5;

/** Finds a case's rejected answer that most calls its truth into doubt, if there is any. */
export function rejectedAnswers(
  gates: Gates,
  cases: number,
): (ranked: RankedCase) => Suspicion | undefined {
  const enough = cases <= SMALL_ENVIRONMENT ? MAJORITY : CLEAR_MAJORITY;
  const strongestOf = oncePer((isDoubted: boolean) =>
    oncePer((answers: readonly AnswerGroup[]) => strongestRival(answers, isDoubted, enough, gates)),
  );
  return (ranked) => {
    const { answers, score } = ranked;
    const strongest = strongestOf(score >= LIKELIER_THAN_NOT)(answers);
    if (!strongest) return rejectedWording(ranked);
    const peers = aboutPeers(ranked);
    const reason = peers ? `${strongest.reason.slice(0, -1)}${peers}.` : strongest.reason;
    return { kind: "rejected-answer", score, reason, raised: strongest.raised };
  };
}

function strongestRival(
  answers: readonly AnswerGroup[],
  isDoubted: boolean,
  enough: number,
  gates: Gates,
): { reason: string; raised: boolean } | undefined {
  const [strongest] = answers
    .filter((group) => isRival(group) && group.answer !== null)
    .map((group) => {
      const groups = answers.filter(({ criterion }) => criterion === group.criterion);
      const isConvincing =
        shareOf(group, groups) >= enough || (isDoubted && isMainRival(group, groups, answers));
      return { group, groups, raised: group.families.length >= gates.agreement && isConvincing };
    })
    .sort(
      (left, right) =>
        Number(right.raised) - Number(left.raised) || right.group.weight - left.group.weight,
    );
  if (!strongest) return undefined;
  return { reason: explain(strongest.group, strongest.groups), raised: strongest.raised };
}

/** The key is in no doubt, but the check is too strict for how agents write. */
function rejectedWording({ answers, score }: RankedCase): Suspicion | undefined {
  const group = answers.find(({ givesKey }) => givesKey);
  if (!group) return undefined;
  const reason = `${plural(group.runs, "run")} gave the key in words that its check rejects. \`short-answer\` reads them.`;
  return { kind: "rejected-answer", score, reason, raised: false };
}

/** A reply that held no answer is no vote. */
function shareOf({ weight }: AnswerGroup, groups: readonly AnswerGroup[]): number {
  const cast = groups.filter(({ accepted, answer }) => accepted || answer !== null);
  return weight / sum(cast.map((group) => group.weight));
}

/**
 * The score is the whole case's, so it only speaks for an answer that leads its criterion, and
 * that no failure on another criterion outweighs.
 */
function isMainRival(
  group: AnswerGroup,
  groups: readonly AnswerGroup[],
  answers: readonly AnswerGroup[],
): boolean {
  const leads = groups.every((other) => other === group || other.weight < group.weight);
  const isMainFailure = answers.every((other) => isForKey(other) || other.weight <= group.weight);
  return leads && isMainFailure;
}

function explain(group: AnswerGroup, groups: readonly AnswerGroup[]): string {
  const total = sum(groups.map(({ runs }) => runs));
  const passed = sum(groups.map(({ accepted, runs }) => (accepted ? runs : 0)));
  const families = plural(group.families.length, "family", "families");
  const answer = `${JSON.stringify(group.answer)}${group.wordings ? " or the like" : ""}`;
  return `${group.runs} of ${plural(total, "run")}, from ${families}, answered ${answer}, which the truth rejects; ${passed === 0 ? "none" : passed} passed.`;
}
