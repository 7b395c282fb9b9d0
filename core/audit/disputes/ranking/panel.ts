import type { Coverage, Panel } from "../../../../schemas/audit.ts";
import { WRONG_ANSWERS } from "../../../base/records.ts";
import { groupBy, mean, sum } from "../../../base/values.ts";
import type { Ballot } from "./ballots.ts";

/** What is assumed until the runs show otherwise. Every environment starts from the same. */
const ASSUMED = { accuracy: 0.75, correlation: 0.5, sameMistake: 0.6 };

/** An assumption weighs as much as this many cases. */
const ASSUMED_CASES = 20;

interface Tally {
  total: number;
  count: number;
}

/** A mean, drawn towards what was assumed: far for a few cases, and hardly at all for many. */
function shrunk({ total, count }: Tally, assumed: number): number {
  return (total + ASSUMED_CASES * assumed) / (count + ASSUMED_CASES);
}

// What the runs show about the variants: how often each is right, and how alike they err.

/** The log odds of a variant that does no better than chance: it still counts. */
const LEAST_STRENGTH = 0.1;
/** Keeps a chance off the bounds at which an urn would be empty or endless. */
const MARGIN = 0.01;

export interface TrustedBallot extends Ballot {
  /** The chance that its truth is sound. To fail a wrong key is no error. */
  trust: number;
}

type Member = Pick<Coverage["variants"][number], "name" | "family">;

/** Goes through the ballots several times, so that they need not be kept. */
export function fitPanel(
  members: readonly Member[],
  ballots: () => Iterable<TrustedBallot>,
): Panel {
  const tallies = passTallies(ballots());
  const accuracy = shrunk(pooled([...tallies.values()]), ASSUMED.accuracy);
  const variants = members.map(({ name, family }) => ({
    name,
    family,
    accuracy: shrunk(tallies.get(name) ?? pooled([]), accuracy),
  }));
  const { between, within } = correlations(variants, ballots());
  const families = groupBy(variants, ({ family }) => family);
  const sizeOf = (family: string): number => families.get(family)?.length ?? 1;
  // Kish's design effect: n votes with correlation r are worth n / (1 + (n - 1) r).
  const overlapOf = (family: string): number =>
    1 + (sizeOf(family) - 1) * (within.get(family) ?? 1);
  const overlaps = variants.map(
    ({ family }) => overlapOf(family) + (variants.length - sizeOf(family)) * between,
  );
  const usualStrength = mean(variants.map(strengthOf));
  return {
    accuracy,
    correlation: between,
    sameMistake: sameMistake(ballots()),
    independentVotes: variants.length === 0 ? 0 : variants.length / mean(overlaps),
    variants: variants.map((variant) => ({
      name: variant.name,
      accuracy: variant.accuracy,
      weight: strengthOf(variant) / usualStrength / overlapOf(variant.family),
    })),
  };
}

/** The log odds of the right answer against one wrong one: the best weight for a vote. */
function strengthOf({ accuracy }: { accuracy: number }): number {
  return Math.max(LEAST_STRENGTH, Math.log((WRONG_ANSWERS * accuracy) / (1 - accuracy)));
}

function passTallies(ballots: Iterable<TrustedBallot>): Map<string, Tally> {
  const tallies = new Map<string, Tally>();
  for (const { passes, trust } of ballots)
    for (const [variant, share] of passes) add(tallies, variant, share, trust);
  return tallies;
}

/** How alike two variants' passes are: across families, and within each. */
function correlations(
  variants: readonly (Member & { accuracy: number })[],
  ballots: Iterable<TrustedBallot>,
): { between: number; within: Map<string, number> } {
  const byName = new Map(variants.map((variant) => [variant.name, variant]));
  const across: Tally = { total: 0, count: 0 };
  const inside = new Map<string, Tally>();
  for (const { passes, trust } of ballots) {
    const scores = [...passes].flatMap(([name, share]) => {
      const { family, accuracy } = byName.get(name) ?? {};
      if (family === undefined || accuracy === undefined) return [];
      return { family, score: (share - accuracy) / Math.sqrt(accuracy * (1 - accuracy)) };
    });
    const unrelated = pairProducts(scores);
    for (const [family, own] of groupBy(scores, (one) => one.family)) {
      const { total, count } = pairProducts(own);
      if (count > 0) add(inside, family, total / count, trust);
      unrelated.total -= total;
      unrelated.count -= count;
    }
    if (unrelated.count === 0) continue;
    across.total += (trust * unrelated.total) / unrelated.count;
    across.count += trust;
  }
  const between = clamp(shrunk(across, ASSUMED.correlation), MARGIN, 1 - MARGIN);
  // Until the runs show otherwise, a family speaks with one voice.
  const within = [...inside].map(
    ([family, tally]) => [family, clamp(shrunk(tally, 1), between, 1)] as const,
  );
  return { between, within: new Map(within) };
}

/** Mistakes are never taken to agree less than guesses would, so agreement is not overrated. */
function sameMistake(ballots: Iterable<TrustedBallot>): number {
  const tally: Tally = { total: 0, count: 0 };
  for (const { rivals, trust } of ballots) {
    const votes = rivals.map(({ shares }) => sum(shares.values()));
    const failed = sum(votes);
    if (failed <= 1) continue;
    tally.total += (trust * sum(votes.map((own) => own * Math.max(0, own - 1)))) / (failed - 1);
    tally.count += trust * failed;
  }
  return clamp(shrunk(tally, ASSUMED.sameMistake), 1 / WRONG_ANSWERS + MARGIN, 1 - MARGIN);
}

/** Over every ordered pair, in linear time. */
function pairProducts(scores: readonly { score: number }[]): Tally {
  return {
    total: sum(scores.map(({ score }) => score)) ** 2 - sum(scores.map(({ score }) => score ** 2)),
    count: scores.length * (scores.length - 1),
  };
}

function add(tallies: Map<string, Tally>, key: string, value: number, weight: number): void {
  const { total = 0, count = 0 } = tallies.get(key) ?? {};
  tallies.set(key, { total: total + value * weight, count: count + weight });
}

function pooled(tallies: readonly Tally[]): Tally {
  return {
    total: sum(tallies.map(({ total }) => total)),
    count: sum(tallies.map(({ count }) => count)),
  };
}

function clamp(value: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, value));
}
