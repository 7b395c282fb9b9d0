import type { Contrast, Difference, FlippedCase, Side } from "../../../schemas/comparison.ts";
import type { CaseList, Lead } from "../../../schemas/report.ts";
import type { WrongTruths } from "../../../schemas/spot-check.ts";
import { listCases } from "../scores/case-result.ts";
import { Z_95, pairedInterval, type CaseDifference } from "../scores/interval.ts";
import { unjudgedCaution } from "../scores/figures.ts";
import { leadOf } from "../scores/lead.ts";
import { otherTriesCautions } from "../scores/other-tries.ts";
import { ROUNDING } from "../scores/usage.ts";
import { shortHash } from "../../base/data.ts";
import { groupBy, mean, plural, unique } from "../../base/values.ts";
import { points, rateOf, type Outcomes, type ScoredCase } from "./outcomes.ts";

/** The normal quantile for a power of 80%. */
const Z_POWER = 0.8416212335729143;

interface Pair extends CaseDifference {
  before: ScoredCase;
  after: ScoredCase;
}

/** Sets the candidate against the baseline, on the cases that both have a score for. */
export function contrast(baseline: Outcomes, candidate: Outcomes): Contrast {
  const pairs = pairsOf(baseline, candidate);
  const total = differenceOf(pairs);
  const [low, high] = total.interval;
  const environments = [...groupBy(pairs, ({ after }) => after.environment)]
    .map(([name, own]) => ({ name, ...differenceOf(own) }))
    .sort(worstFirst);
  const fallen = environments.filter(({ difference }) => total.difference > 0 && difference < 0);
  const open = pairs.filter(({ after }) => !after.isHeldBack);
  const hidden = pairs.filter(({ after }) => after.isHeldBack);
  const heldBack = hidden.length > 0 ? differenceOf(hidden) : null;
  const [behind, ahead] = total.difference > 0 ? [baseline, candidate] : [candidate, baseline];
  const isClear = (low > 0 || high < 0) && !isOpen(behind.side, ahead.side);
  return {
    ...total,
    verdict: !isClear ? "inconclusive" : low > 0 ? "better" : "worse",
    detectable: Math.min(1, ((high - low) / 2) * (1 + Z_POWER / Z_95)),
    environments,
    hiddenRegressions: fallen.map(({ name }) => name),
    flips: open
      .filter(({ difference }) => difference !== 0)
      .sort(worstFirst)
      .map(flipOf),
    heldBack,
    newCostlyFailures: newCostlyFailures(baseline, candidate),
    warnings: unique([
      ...fallen.map(
        ({ name, difference }) =>
          `The total rose, but ${name} got worse: ${points(difference)} points.`,
      ),
      ...(heldBack ? overfitting(differenceOf(open), heldBack) : []),
      ...[baseline.side, candidate.side].flatMap(caveatsOf),
    ]),
  };
}

/** Whether verdicts are lacking, or runs that could still bring the side that is behind level. */
export function isOpen(behind: Side, ahead: Side): boolean {
  if (behind.unjudged ?? ahead.unjudged) return true;
  if (!behind.possibleRate && !ahead.possibleRate) return false;
  const most = behind.possibleRate?.[1] ?? behind.passRate ?? 1;
  const least = ahead.possibleRate?.[0] ?? ahead.passRate ?? 0;
  return most >= least - ROUNDING;
}

/** The lead of whichever side is ahead. */
export function leadBetween(
  one: Outcomes,
  other: Outcomes,
  bound: WrongTruths | null,
): Lead | null {
  const nameOf = ({ side: { name, hash } }: Outcomes): string =>
    one.side.name === other.side.name ? `${name}@${shortHash(hash)}` : name;
  const leadOver = (behind: Outcomes, ahead: Outcomes): Lead | null => {
    if (isOpen(behind.side, ahead.side)) return null;
    const margins = pairsOf(behind, ahead).map(({ difference }) => difference);
    return leadOf({ leader: nameOf(ahead), over: nameOf(behind) }, margins, bound);
  };
  return leadOver(one, other) ?? leadOver(other, one);
}

function pairsOf(baseline: Outcomes, candidate: Outcomes): Pair[] {
  return [...candidate.byCase.values()].flatMap((after) => {
    const before = baseline.byCase.get(after.case);
    return before
      ? { before, after, unit: after.unit, difference: rateOf(after) - rateOf(before) }
      : [];
  });
}

/** With no baseline, every costly failure is new. */
export function newCostlyFailures(baseline: Outcomes | undefined, candidate: Outcomes): CaseList {
  return listCases(
    [...candidate.byCase.values()].filter(
      (one) => one.costlyFailures > 0 && !baseline?.byCase.get(one.case)?.costlyFailures,
    ),
  );
}

export function caveatsOf(side: Side): string[] {
  const { name, missing, unsettled, unjudged, isolation } = side;
  return [
    missing > 0 && `${name} is incomplete: ${plural(missing, "run is", "runs are")} missing.`,
    unjudgedCaution(side),
    !unjudged &&
      unsettled > 0 &&
      `${name} has ${plural(unsettled, "unsettled run")}, counted as not passed.`,
    isolation === "none" && `${name} ran with no sandbox, so it could have read the truth.`,
    ...otherTriesCautions([side]),
  ].filter((caveat) => caveat !== false);
}

function differenceOf(pairs: readonly Pair[]): Difference {
  const average = pairs.length > 0 ? mean(pairs.map(({ difference }) => difference)) : 0;
  return {
    cases: pairs.length,
    difference: Math.abs(average) > ROUNDING ? average : 0,
    interval: pairedInterval(pairs),
    better: pairs.filter(({ difference }) => difference > 0).length,
    worse: pairs.filter(({ difference }) => difference < 0).length,
  };
}

function overfitting(open: Difference, heldBack: Difference): string[] {
  if (open.difference <= 0 || heldBack.difference > 0) return [];
  return [
    `The gain sits only on the cases that are not held back: ${points(open.difference)} points there, and ${points(heldBack.difference)} on ${plural(heldBack.cases, "held-back case")}. It may not carry over to new cases.`,
  ];
}

function flipOf({ before, after }: Pair): FlippedCase {
  return {
    case: after.case,
    environment: after.environment,
    baseline: { passed: before.passed, scored: before.scored },
    candidate: { passed: after.passed, scored: after.scored },
  };
}

function worstFirst(left: { difference: number }, right: { difference: number }): number {
  return left.difference - right.difference;
}
