import { Layer } from "../../../schemas/criteria/common.ts";
import { SplitKind, type Split, type SplitResult } from "../../../schemas/report.ts";
import type { Variant } from "../../../schemas/run.ts";
import type { PlacedCase } from "../../dataset/cases.ts";
import { unique } from "../../base/values.ts";
import { layersOf, type CaseResult } from "./case-result.ts";
import { scoresOf } from "./columns.ts";
import { estimateOf, passRateOf } from "./rates.ts";

type Named = Pick<Variant, "name" | "hash">;

/** A case is in every split that it has a value for, so it may be in several of a kind, or none. */
export const SPLIT_VALUES: Record<SplitKind, (placed: PlacedCase) => string[]> = {
  environment: ({ environment }) => [environment],
  type: ({ content: { type } }) => (type === undefined ? [] : [type]),
  tier: ({ content: { tier } }) => (tier === undefined ? [] : [String(tier)]),
  defectClass: ({ content }) => (content.defectClasses ? unique(content.defectClasses) : []),
  layer: layersOf,
};

/** `results` are those of `cases`, in the same order. */
export function splitsOf(
  cases: readonly PlacedCase[],
  results: readonly CaseResult[],
  variants: readonly Named[],
): Split[] {
  const inNaturalOrder = new Intl.Collator("en", { numeric: true });
  return SplitKind.options.flatMap((by) => {
    const valuesOf = SPLIT_VALUES[by];
    const groups = new Map<string, CaseResult[]>();
    results.forEach((result, at) => {
      for (const value of cases[at] ? valuesOf(cases[at]) : []) {
        const group = groups.get(value);
        if (group) group.push(result);
        else groups.set(value, [result]);
      }
    });
    return [...groups]
      .sort(([left], [right]) => inNaturalOrder.compare(left, right))
      .map(([value, group]) => {
        const members = group.length === results.length ? results : group;
        const layer = by === "layer" ? Layer.parse(value) : undefined;
        return {
          by,
          value,
          cases: members.length,
          variants: variants.map((variant) => resultIn(members, variant, layer)),
        };
      });
  });
}

function resultIn(
  members: readonly CaseResult[],
  { name, hash }: Named,
  layer?: Layer,
): SplitResult {
  const scores = scoresOf(members, hash, layer);
  const answerOnlyRate = passRateOf(scoresOf(members, hash, "answer"));
  return { name, hash, cases: scores.rates.length, ...estimateOf(scores), answerOnlyRate };
}

const MOST_SHOWN = 20;

/** Those that a page has room for. If that is all of them, they keep their order. */
export function largestSplits(parts: readonly Split[]): Split[] {
  if (parts.length <= MOST_SHOWN) return [...parts];
  return parts.toSorted((left, right) => right.cases - left.cases).slice(0, MOST_SHOWN);
}
