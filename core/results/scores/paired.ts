import { groupBy, sum } from "../../base/system/collections.ts";
import { Z_95 } from "./interval.ts";

/** By how much one variant's pass rate on a case exceeds another's. */
export interface CaseDifference {
  unit: string;
  difference: number;
}

/**
 * A 95% interval for the mean difference: every value that a paired sign-flip test, in its normal
 * approximation, would not reject. As in Bonett and Price's interval for paired proportions, the
 * spread includes one imagined unit that was won and one that was lost. They keep the interval
 * from shrinking to nothing when few cases differ.
 */
export function pairedInterval(cases: readonly CaseDifference[]): [number, number] {
  const units = [...groupBy(cases, ({ unit }) => unit).values()].map((own) => ({
    size: own.length,
    total: sum(own.map(({ difference }) => difference)),
  }));
  const count = cases.length;
  const lead = sum(units.map(({ total }) => total));
  const imagined = 2 * (count / units.length) ** 2;

  // (lead − count·δ)² ≤ z²·(Σ(total − size·δ)² + imagined), written as a·δ² − 2b·δ + c ≤ 0.
  const a = count ** 2 - Z_95 ** 2 * sum(units.map(({ size }) => size ** 2));
  const b = count * lead - Z_95 ** 2 * sum(units.map(({ size, total }) => size * total));
  const c = lead ** 2 - Z_95 ** 2 * (sum(units.map(({ total }) => total ** 2)) + imagined);
  // So few units reject nothing.
  if (a <= 0) return [-1, 1];
  const reach = Math.sqrt(b ** 2 - a * c);
  return [Math.max(-1, (b - reach) / a), Math.min(1, (b + reach) / a)];
}
