import { dollars, plural, sum } from "../../core/base/values.ts";
import type { Estimate } from "../../schemas/running.ts";
import { indent, lines, oneLine, table } from "../layout.ts";
import { showUnsandboxed } from "./runs.ts";

export function showEstimate(estimate: Estimate): string {
  const { variants, runs } = estimate;
  if (variants.length === 0) return "It runs no variant: its runs come from `import runs`.";
  const rows = variants.map(({ name, kind, family, runs, usd, basis }) => [
    name,
    kind,
    oneLine(family, 40),
    runs,
    usd === null ? "unknown" : dollars(usd),
    basis,
  ]);
  return lines(
    `It will make ${plural(runs, "run")}, ${showCost(estimate)}:`,
    indent(table([["variant", "kind", "family", "runs", "cost", ""], ...rows], [4])),
    showBudget(estimate),
    showUnsandboxed(variants),
  );
}

function showCost({ usd, variants }: Estimate): string {
  if (usd !== null) return usd === 0 ? "at no cost" : `for about ${dollars(usd)}`;
  const known = sum(variants.map((variant) => variant.usd ?? 0));
  return known > 0 ? `for about ${dollars(known)} and an unknown amount` : "at an unknown cost";
}

function showBudget({ usd, spend }: Estimate): string | false {
  if (spend.budgetUsd === null) return usd !== 0 && "No budget is set in groundseal.yaml.";
  const left = dollars(Math.max(0, spend.budgetUsd - spend.usd));
  return `Of the budget, ${left} is left. The work pauses when that is spent.`;
}
