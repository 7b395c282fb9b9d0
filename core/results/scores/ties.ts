import type { Hash } from "../../../schemas/primitives.ts";
import type { CaseResult } from "./case-result.ts";
import { pairedInterval } from "./paired.ts";

/**
 * Ranks for variants that come best first. Each shares the rank of the best variant of the group
 * above it, unless the cases show that it is worse than that one.
 */
export function ranksOf(ordered: readonly Hash[], cases: readonly CaseResult[]): Map<Hash, number> {
  const ranks = new Map<Hash, number>();
  let leader: { hash: Hash; rank: number } | undefined;
  for (const [index, hash] of ordered.entries()) {
    if (!leader || isAhead(cases, leader.hash, hash)) {
      leader = { hash, rank: index + 1 };
    }
    ranks.set(hash, leader.rank);
  }
  return ranks;
}

function isAhead(cases: readonly CaseResult[], first: Hash, second: Hash): boolean {
  const differences = cases.flatMap(({ unit, byVariant }) => {
    const [one, other] = [byVariant.get(first), byVariant.get(second)];
    if (!one || !other) return [];
    return { unit, difference: one.passed / one.scored - other.passed / other.scored };
  });
  return pairedInterval(differences)[0] > 0;
}
