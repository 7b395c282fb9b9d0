import type { Hash } from "../../schemas/primitives.ts";
import { sum } from "../system/collections.ts";
import type { CaseResult } from "./case-result.ts";
import { Z_95 } from "./interval.ts";

/**
 * Ranks for variants that come best first. Each shares the rank of the best variant of the group
 * above it, unless the cases show that it is worse than that one.
 */
export function ranksOf(ordered: readonly Hash[], cases: readonly CaseResult[]): Map<Hash, number> {
  const ranks = new Map<Hash, number>();
  let leader: { hash: Hash; rank: number } | undefined;
  for (const [index, hash] of ordered.entries()) {
    if (!leader || isAhead(differencesByUnit(cases, leader.hash, hash))) {
      leader = { hash, rank: index + 1 };
    }
    ranks.set(hash, leader.rank);
  }
  return ranks;
}

function differencesByUnit(cases: readonly CaseResult[], first: Hash, second: Hash): number[] {
  const differences = new Map<string, number>();
  for (const { unit, byVariant } of cases) {
    const [one, other] = [byVariant.get(first), byVariant.get(second)];
    if (!one || !other) continue;
    const difference = one.passed / one.scored - other.passed / other.scored;
    differences.set(unit, (differences.get(unit) ?? 0) + difference);
  }
  return [...differences.values()];
}

/**
 * A paired sign-flip test at 5%, two-sided, in its normal approximation. With one round it is
 * McNemar's test with Edwards's continuity correction, which is here one typical difference.
 */
function isAhead(differences: readonly number[]): boolean {
  const squares = sum(differences.map((difference) => difference ** 2));
  if (squares === 0) return false;
  const correction = squares / sum(differences.map(Math.abs));
  return sum(differences) - correction > Z_95 * Math.sqrt(squares);
}
