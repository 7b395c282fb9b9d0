import type { AnswerGroup } from "../../../schemas/audit.ts";
import type { Criterion } from "../../../schemas/criterion.ts";
import type { Grade } from "../../../schemas/grade.ts";
import { groupBy, sum, truncate, unique } from "../../base/values.ts";
import { compareBytewise } from "../../base/system.ts";
import type { Commitment } from "./commitments.ts";
import { isForKey } from "./ranking/ballots.ts";
import type { AuditedRun } from "./runs-digest.ts";
import { representatives } from "./same-answer.ts";
import { stanceKey, type Stance } from "./stance.ts";

/** The other checks read their answers into a normal form already. */
const FREE_TEXT = new Set<Criterion["check"]>(["exact", "contains", "pattern", "module"]);
const TERSE_SHARE = 0.1;
const FAILURE_CHARACTERS = 200;

export interface GradedAuditedRun extends AuditedRun {
  /** In the order of the case's criteria. */
  grades: readonly Grade[];
  /** In the same order, the values that the reply gave where it did not pass. */
  commitments?: readonly (Commitment | undefined)[];
  /** Undefined if the agent failed to reply. */
  replyBytes: number | undefined;
}

export interface Vote extends Pick<AuditedRun, "id" | "variant" | "family"> {
  stance: Stance;
  wording: string | null;
}

/** Who answered what on one case: by criterion, and the weightiest answer first. */
export function groupAnswers(
  criteria: readonly Criterion[],
  runs: readonly GradedAuditedRun[],
): AnswerGroup[] {
  return criteria.flatMap((criterion, position) =>
    tally(criterion.id, votesOn(criterion, position, runs)),
  );
}

/** The stance of each run that took one on the criterion at this position. */
export function votesOn(
  criterion: Criterion,
  position: number,
  runs: readonly GradedAuditedRun[],
): readonly Vote[] {
  const votes = votesAsWorded(criterion, position, runs);
  return FREE_TEXT.has(criterion.check) ? inCommonWords(votes) : votes;
}

function votesAsWorded(
  { check }: Criterion,
  position: number,
  runs: readonly GradedAuditedRun[],
): Vote[] {
  const isJudged = check === "judge";
  const terseBelow = isJudged ? TERSE_SHARE * usualLength(runs) : 0;
  return runs.flatMap(({ id, variant, family, grades, commitments, replyBytes }) => {
    const { outcome, answer: read, reason, unparsed, abstained } = grades[position] ?? {};
    // Agreeing not to know says nothing against a key.
    const answer = abstained ? null : (read ?? null);
    const commitment = commitments?.[position];
    if (commitment) {
      const stance: Stance = { answer: commitment.value, accepted: false };
      if (commitment.isKey) stance.givesKey = true;
      return { id, variant, family, stance, wording: answer };
    }
    if (outcome !== "pass" && outcome !== "fail") return [];
    const stance: Stance = { answer, accepted: outcome === "pass" };
    if (replyBytes !== undefined && stance.accepted && replyBytes < terseBelow) stance.terse = true;
    if (replyBytes !== undefined && !stance.accepted && answer === null && !unparsed && reason) {
      // A judge words its reasons anew each time, but its criterion is a single requirement.
      stance.failure = isJudged ? "The judge failed it." : truncate(reason, FAILURE_CHARACTERS);
    }
    return { id, variant, family, stance, wording: answer };
  });
}

function usualLength(runs: readonly GradedAuditedRun[]): number {
  const lengths = runs.flatMap(({ replyBytes }) => replyBytes ?? []).sort((a, b) => a - b);
  return lengths[Math.floor(lengths.length / 2)] ?? 0;
}

/** Rejected answers that say the same take the wording that most of them have. */
function inCommonWords(votes: readonly Vote[]): readonly Vote[] {
  const rejected = votes.flatMap(({ stance }) => (isForKey(stance) ? [] : (stance.answer ?? [])));
  const wordings = [...groupBy(rejected, (answer) => answer)];
  if (wordings.length < 2) return votes;
  wordings.sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || compareBytewise(a, b));
  const common = representatives(wordings.map(([answer]) => answer));
  return votes.map((vote) => {
    const { accepted, answer } = vote.stance;
    if (isForKey(vote.stance) || answer === null) return vote;
    return { ...vote, stance: { accepted, answer: common.get(answer) ?? answer } };
  });
}

function tally(criterion: string, votes: readonly Vote[]): AnswerGroup[] {
  const votesByFamily = groupBy(votes, ({ family }) => family);
  const groups = groupBy(votes, ({ stance }) => stanceKey(stance));
  return [...groups]
    .sort(([left], [right]) => compareBytewise(left, right))
    .map(([, group]) => {
      const { answer = null, accepted = false, failure, terse, givesKey } = group[0]?.stance ?? {};
      const byFamily = groupBy(group, ({ family }) => family);
      const byVariant = groupBy(group, ({ variant }) => variant);
      const families = [...byFamily.keys()].toSorted();
      const variants = [...byVariant.keys()].toSorted();
      // Models of one family share their mistakes, so together they have one vote.
      const shareOf = (family: string): number =>
        (byFamily.get(family)?.length ?? 0) / (votesByFamily.get(family)?.length ?? 1);
      const wordings = unique(group.flatMap(({ wording }) => wording ?? [])).toSorted();
      const weight = Number(sum(families.map(shareOf)).toFixed(4));
      // There may be a group for every run, and one built by spreading takes twice the room.
      const runs = group.length;
      const made: AnswerGroup = { criterion, answer, accepted, runs, weight, variants, families };
      if (failure !== undefined) made.failure = failure;
      if (givesKey) made.givesKey = givesKey;
      if (terse) made.terse = terse;
      if (wordings.length > 1) made.wordings = wordings;
      if (runs > variants.length)
        made.rounds = variants.map((variant) => byVariant.get(variant)?.length ?? 0);
      return made;
    })
    .sort((left, right) => right.weight - left.weight);
}
