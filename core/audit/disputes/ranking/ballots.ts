import type { AnswerGroup } from "../../../../schemas/audit.ts";
import { groupBy } from "../../../base/values.ts";

/** How the variants voted on one criterion of one case. */
export interface Ballot {
  /** By variant, the share of its runs that gave the key. */
  passes: ReadonlyMap<string, number>;
  /** Each way of failing that runs could agree on, with the share of each variant's runs. */
  rivals: { group: AnswerGroup; shares: ReadonlyMap<string, number> }[];
}

export function ballotsOf(answers: readonly AnswerGroup[]): Ballot[] {
  return [...groupBy(answers, ({ criterion }) => criterion).values()].map((groups) => {
    const totals = runsByVariant(groups);
    const shareOf = (runs: ReadonlyMap<string, number>, variant: string): [string, number] => [
      variant,
      (runs.get(variant) ?? 0) / (totals.get(variant) ?? 1),
    ];
    const passed = runsByVariant(groups.filter(isForKey));
    return {
      passes: new Map([...totals.keys()].map((variant) => shareOf(passed, variant))),
      rivals: groups.filter(isRival).map((group) => {
        const runs = runsByVariant([group]);
        return { group, shares: new Map(group.variants.map((one) => shareOf(runs, one))) };
      }),
    };
  });
}

/** A reply may give the key in words that its check rejects. */
export function isForKey(group: Pick<AnswerGroup, "accepted" | "givesKey">): boolean {
  return group.accepted || group.givesKey === true;
}

/** Replies from which nothing was read never agree. */
export function isRival(group: AnswerGroup): boolean {
  return !isForKey(group) && (group.answer !== null || group.failure !== undefined);
}

function runsByVariant(groups: readonly AnswerGroup[]): Map<string, number> {
  const runs = new Map<string, number>();
  for (const { variants, rounds } of groups) {
    variants.forEach((variant, position) => {
      runs.set(variant, (runs.get(variant) ?? 0) + (rounds?.[position] ?? 1));
    });
  }
  return runs;
}
