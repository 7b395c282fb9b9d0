import type { Hash } from "../../../schemas/primitives.ts";
import type { VariantResult } from "../../../schemas/report.ts";
import type { Variant } from "../../../schemas/run.ts";
import type { WrongTruths } from "../../../schemas/spot-check.ts";
import { mean, sum } from "../../base/values.ts";
import { compareBytewise } from "../../base/system.ts";
import { hasUnseenCost } from "../../running/runs.ts";
import { possibleRateOf, type CaseResult } from "./case-result.ts";
import { countCostlyFailures, differencesOf, scoresOf } from "./columns.ts";
import { estimateOf, passRateOf, ratesOf } from "./rates.ts";
import { emptyTally, type Tally } from "./tally.ts";
import { markGoodValue, project, ROUNDING, usageOf } from "./usage.ts";
import { pairedIntervalOf, unitsOf } from "./interval.ts";
import { leadOf } from "./lead.ts";

const UNRANKED = -1;

export interface Scoresheet {
  cases: readonly CaseResult[];
  tallies: ReadonlyMap<Hash, Tally>;
  rounds: number;
  /** The cases whose disputes were waived. */
  waived: ReadonlySet<string>;
  volume: number | undefined;
  wrongTruths?: WrongTruths | null;
}

/** Best first. A variant that lacks any of the planned runs, or a verdict, comes last, unranked. */
export function leaderboard(variants: readonly Variant[], sheet: Scoresheet): VariantResult[] {
  const { cases, waived } = sheet;
  const unwaived = waived.size > 0 ? cases.filter((one) => !waived.has(one.case)) : undefined;
  const results = variants.map((variant) => resultOf(variant, sheet, unwaived)).sort(bestFirst);
  const ranked = results.filter((result) => rankedRate(result) !== UNRANKED);
  const ranks = ranksOf(
    ranked.map(({ hash }) => hash),
    sheet.cases,
  );
  return markGoodValue(
    results.map((result, index) => ({
      ...result,
      rank: ranks.get(result.hash) ?? null,
      ...leadOver(ranked[index + 1], result, sheet),
      ...(result.possibleRate && {
        couldLead: result.possibleRate[1] >= (ranked[0]?.passRate ?? 0) - ROUNDING,
      }),
    })),
  );
}

function leadOver(
  next: VariantResult | undefined,
  { name, hash }: VariantResult,
  { cases, wrongTruths = null }: Scoresheet,
): Pick<VariantResult, "lead"> {
  if (!next) return {};
  const { margins } = differencesOf(cases, hash, next.hash);
  const lead = leadOf({ leader: name, over: next.name }, margins, wrongTruths);
  return lead ? { lead } : {};
}

function bestFirst(left: VariantResult, right: VariantResult): number {
  const lead = rankedRate(right) - rankedRate(left);
  return Math.abs(lead) > ROUNDING ? lead : compareBytewise(left.name, right.name);
}

function rankedRate({ complete, passRate }: VariantResult): number {
  return complete && passRate !== null ? passRate : UNRANKED;
}

function resultOf(
  { name, family, hash, kind, isolation }: Variant,
  { cases, tallies, rounds, volume }: Scoresheet,
  unwaived: readonly CaseResult[] | undefined,
): VariantResult {
  const tally = tallies.get(hash) ?? emptyTally();
  const { verdicts, unparsed, abstained, wrong, unjudged, faults, filled, metrics } = tally;
  const missing = cases.length * rounds - filled;
  const complete = missing === 0 && unjudged === 0;
  // Runs that release 0.1 stored hold 0 where their cost is unseen.
  const unknownRuns = hasUnseenCost({ kind }) ? tally.cost.runs : tally.cost.unknownRuns;
  const cost = usageOf({ ...tally.cost, unknownRuns }, verdicts.passed);
  const time = usageOf(tally.time, verdicts.passed);
  return {
    name,
    family,
    hash,
    ...(isolation && { isolation }),
    ...(kind === "imported" && { imported: true }),
    rank: null,
    runs: sum(Object.values(verdicts)),
    ...verdicts,
    unparsed,
    abstained,
    wrong,
    faults: faults.runs,
    missing,
    ...(unjudged > 0 && { unjudged }),
    complete,
    ...(!complete && { possibleRate: possibleRateOf(cases, hash, rounds) }),
    ...ratesOf(scoresOf(cases, hash)),
    metrics: Object.fromEntries([...metrics].map(([metric, means]) => [metric, mean(means)])),
    answerOnlyRate: passRateOf(scoresOf(cases, hash, "answer")),
    withoutWaived: unwaived ? estimateOf(scoresOf(unwaived, hash)) : null,
    costlyFailures: countCostlyFailures(cases, hash),
    cost,
    time,
    faultSpend: { usd: faults.known, unpriced: faults.unknownRuns },
    projected: volume === undefined ? null : project(cost, time, volume),
    goodValue: null,
  };
}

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
  const { units, margins } = differencesOf(cases, first, second);
  return pairedIntervalOf(unitsOf(units, margins))[0] > 0;
}
