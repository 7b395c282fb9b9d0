import type { Hash } from "../../schemas/primitives.ts";
import type { VariantResult } from "../../schemas/report.ts";
import type { Variant } from "../../schemas/run.ts";
import { mean, sum } from "../system/collections.ts";
import { compareBytewise } from "../system/text.ts";
import { ratesOf } from "./rates.ts";
import { emptyTally, type Tally } from "./tally.ts";

/** Equal rates can differ by this much when their fractions were added in another order. */
const ROUNDING = 1e-12;

/** Best first. A variant that lacks any of the `planned` runs comes last, unranked. */
export function leaderboard(
  variants: readonly Variant[],
  tallies: ReadonlyMap<Hash, Tally>,
  planned: number,
): VariantResult[] {
  const results = variants.map((variant) =>
    resultOf(variant, tallies.get(variant.hash) ?? emptyTally(), planned),
  );
  const rates = results.flatMap((result) => rankedRate(result) ?? []);
  const rankOf = (rate: number | null): number | null =>
    rate === null ? null : 1 + rates.filter((other) => other > rate + ROUNDING).length;
  const place = ({ rank }: VariantResult): number => rank ?? results.length + 1;
  return results
    .map((result) => ({ ...result, rank: rankOf(rankedRate(result)) }))
    .sort((left, right) => place(left) - place(right) || compareBytewise(left.name, right.name));
}

function rankedRate({ complete, passRate }: VariantResult): number | null {
  return complete ? passRate : null;
}

function resultOf(
  { name, family, hash, isolation }: Variant,
  tally: Tally,
  planned: number,
): VariantResult {
  const { verdicts, unparsed, faults, filled, scores, metrics } = tally;
  return {
    name,
    family,
    hash,
    ...(isolation && { isolation }),
    rank: null,
    runs: sum(Object.values(verdicts)),
    ...verdicts,
    unparsed,
    faults,
    missing: planned - filled,
    complete: filled === planned,
    ...ratesOf(scores),
    metrics: Object.fromEntries([...metrics].map(([metric, means]) => [metric, mean(means)])),
  };
}
