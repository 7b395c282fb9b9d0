import { groupBy, sum } from "../../../base/values.ts";
import type { Span } from "../values/kind.ts";
import { isOrdinary } from "../values/ordinary-words.ts";
import { passagesOf, VALUE } from "./passages.ts";
import {
  ANSWER_LABEL,
  FINAL_ANSWER,
  type Sign,
  signsOf,
  type Stance,
  stanceOf,
  type Topic,
} from "./stance.ts";

/** A value where a reply names it. */
export interface Mention extends Span {
  /** In normal form. */
  value: string;
  /** `close` may mean the key, and `sibling` is another of the values that the key holds. */
  match: "key" | "close" | "sibling" | "other";
  /** The task named it. */
  isGiven: boolean;
}

export type Commitment =
  | { kind: "value"; mention: Mention }
  /** Offered side by side, with no choice made. */
  | { kind: "rivals"; among: Mention[] }
  /** Code cannot tell which of these is the answer, or whether the only one is. */
  | { kind: "unclear"; among: Mention[] }
  | { kind: "none"; denied: Mention[] };

interface Claim extends Mention {
  stance: Stance;
  signs: Sign[];
  isListed: boolean;
}

/** A label settles the matter. The other signs add up, each counted once for a value. */
const WEIGHTS: Record<Sign, number> = {
  final: 0,
  labelled: 0,
  concluded: 2,
  alone: 2,
  inferred: 1,
  bold: 1,
  stated: 1,
  field: 1,
  square: 1,
  singled: 1,
  echo: 1,
};
const GIVES_UP =
  /(?:cannot|can't|could not|couldn't|unable to|not able to|not possible to|impossible to|do not|don't) (?:\w+ ){0,2}(?:determine|identify|tell|say|know|decide|find|answer)\b(?! (?:any )?(?:other|further|more|additional))|inconclusive|insufficient|not enough|(?:is|remains) (?:unknown|unclear|undetermined)/;
const RETRACTION =
  /(?:^|[.!?] )(?:(?:but |hmm, )?(?:actually|wait|sorry|on (?:second thoughts?|reflection)),? (?:no[,.:!]|(?:that|this)(?:'s| is| was) (?:wrong|incorrect|mistaken|not right)|it(?:'s| is| was) \S+$)|scratch that|i was wrong|i take that back)/;

/** What a reply commits to, among the values that it names. */
export function commitmentOf(text: string, mentions: readonly Mention[], topic: Topic): Commitment {
  const { passages, lines } = passagesOf(text, mentions);
  const claims = passages.flatMap((passage): Claim[] => {
    const [stance, signs] = [stanceOf(passage, topic), signsOf(passage, topic)];
    const isListed = passage.values.length > 1 || passage.isAlone;
    return passage.values
      .filter(({ match }) => match !== "sibling" || passage.areAlternatives)
      .map((mention) => ({ ...mention, stance, signs, isListed }));
  });
  const standing = withoutRetracted(claims);
  const offered = standing.filter(({ stance }) => stance !== "passing");
  if (offered.length === 0) {
    return standing.length > 0
      ? { kind: "unclear", among: standing }
      : { kind: "none", denied: claims };
  }

  const leaders = strongest(contenders(offered));
  const leader = leaders.at(-1);
  const rivals = leader ? [...leaders, ...lateRivals(leaders, offered)] : [];
  if (!leader || new Set(rivals.map(identity)).size > 1) {
    const isOpen =
      rivals.every(({ isListed }) => isListed) || rivals.some(({ stance }) => stance === "hedged");
    return { kind: isOpen ? "rivals" : "unclear", among: rivals };
  }
  const isFirm = leaders.some(({ signs }) => signs.includes("labelled"));
  const isWeak = leaders.every(({ stance }) => stance !== "asserted") || weightOf(leaders) < 1;
  const isUndercut =
    isTakenBack(lines) ||
    (!isFirm && lines.some(answersOtherwise)) ||
    (isWeak && lines.some((line) => GIVES_UP.test(line)));
  return isUndercut ? { kind: "unclear", among: leaders } : { kind: "value", mention: leader };
}

/** All the accepted answers are one. */
function identity({ match, value }: Mention): string | true {
  return match === "key" || value;
}

/** A denial takes back what was said of the value before it. */
function withoutRetracted(claims: readonly Claim[]): Claim[] {
  const denials = claims.filter(({ stance }) => stance === "denied");
  const deniedAt = new Map(denials.map(({ value, start }) => [value, start]));
  return claims.filter(({ value, start }) => start > (deniedAt.get(value) ?? -1));
}

function preferring(claims: Claim[], isPreferred: (claim: Claim) => boolean): Claim[] {
  const preferred = claims.filter(isPreferred);
  return preferred.length > 0 ? preferred : claims;
}

function contenders(offered: Claim[]): Claim[] {
  const hasKey = offered.some(({ match }) => match === "key");
  const has = (claim: Claim, ...signs: Sign[]): boolean =>
    signs.some((sign) => claim.signs.includes(sign));
  const finals = offered.filter((claim) => has(claim, "final"));
  // Of several corrections the last holds, with all that its passage lists.
  const lastFinal = finals.filter(
    ({ signs }) => signs === finals.at(-1)?.signs || !finals.at(-1)?.signs.includes("square"),
  );
  const filters: ((claim: Claim) => boolean)[] = [
    (claim) => lastFinal.includes(claim),
    (claim) => has(claim, "labelled"),
    (claim) => claim.stance !== "bystander",
    (claim) =>
      !claim.isGiven ||
      claim.stance === "hedged" ||
      has(claim, "square", "alone", "concluded", "singled"),
    (claim) => claim.match !== "close" || (has(claim, "square") && !hasKey) || claim.isListed,
  ];
  return filters.reduce((claims, filter) => preferring(claims, filter), offered);
}

function weightOf(claims: readonly Claim[]): number {
  const signs = new Set(claims.flatMap((claim) => claim.signs));
  return sum([...signs].map((sign) => WEIGHTS[sign]));
}

/** The claims of the values that are put forward most strongly. */
function strongest(claims: readonly Claim[]): Claim[] {
  const weighed = [...groupBy(claims, identity).values()].map((own) => ({
    own,
    weight: weightOf(own),
  }));
  const most = Math.max(...weighed.map(({ weight }) => weight));
  return weighed.flatMap(({ own, weight }) => (weight === most ? own : []));
}

/** Possibilities that are still open once the leading value has been named for the last time. */
function lateRivals(leaders: readonly Claim[], offered: readonly Claim[]): Claim[] {
  const firm = leaders.filter(({ stance, signs }) => stance !== "hedged" && signs.length > 0);
  const decidedAt = Math.max(-1, ...firm.map(({ start }) => start));
  const listedWith = new Set(firm.length > 0 ? firm.slice(-1).map(({ signs }) => signs) : []);
  return offered.filter(
    ({ stance, start, signs, isGiven }) =>
      (stance === "hedged" && start > decidedAt) || (listedWith.has(signs) && !isGiven),
  );
}

/** Whether the reply, once past its last value, withdraws its answer or gives another as final. */
function isTakenBack(lines: readonly string[]): boolean {
  const last = lines.findLastIndex((line) => line.includes(VALUE));
  return lines
    .slice(last)
    .some(
      (line) =>
        RETRACTION.test(line.slice(line.lastIndexOf(VALUE) + 1)) ||
        (FINAL_ANSWER.test(line) && answersOtherwise(line)),
    );
}

/** `Answer: unknown`, or an answer of another kind. */
function answersOtherwise(line: string): boolean {
  if (line.includes(VALUE)) return false;
  const [, answer = ""] = line.split(ANSWER_LABEL);
  const isTerse = answer.length < 80 || !isOrdinary(/\w+/.exec(answer)?.[0] ?? "");
  return isTerse && /\w/.test(answer) && !/below|follow|:$/.test(answer);
}
