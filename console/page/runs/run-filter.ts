import { SPLIT_TITLES } from "../../../core/results/charts.ts";
import type { RunFilter, RunKind } from "../../../schemas/console/runs.ts";
import type { Filters } from "../hooks/use-filters.ts";
import { VERDICTS } from "./verdict.tsx";

export const KINDS: Record<RunKind, string> = {
  counted: "Counted runs",
  scored: "Scored runs",
  unparsed: "Unparsed replies",
  abstained: "Abstentions",
  wrong: "Wrong answers",
  unjudged: "Not yet judged",
  refused: "Refusals",
  brokeDown: "Breakdowns",
  costly: "Costly failures",
};

/** The page loads no schema: zod tries `eval`, which the content security policy reports. */
function keyOf<Key extends string>(table: Record<Key, unknown>, text?: string): Key | undefined {
  return (Object.keys(table) as Key[]).find((key) => key === text);
}

export function filterIn(address: Filters): RunFilter {
  const { environment, case: id, variant, value, reason, criterion, answer } = address;
  return {
    ...{ environment, case: id, variant, value, reason, criterion, answer },
    verdict: keyOf(VERDICTS, address.verdict),
    by: keyOf(SPLIT_TITLES, address.by),
    only: keyOf(KINDS, address.only),
  };
}
