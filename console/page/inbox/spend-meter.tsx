import type { ReactNode } from "react";
import { dollars } from "../../../core/results/charts.ts";
import { plural } from "../../../core/base/values.ts";
import type { Spend } from "../../../schemas/standing.ts";

export function SpendMeter({ spend }: { spend: Spend }): ReactNode {
  const { usd, budgetUsd, unpricedCalls } = spend;
  const isSpent = budgetUsd !== null && usd >= budgetUsd;
  return (
    <div className={`spend tone-${isSpent ? "bad" : "accent"}`}>
      <small className="faint">
        Workspace spend <strong>{dollars(usd)}</strong>
        {budgetUsd !== null && ` of ${dollars(budgetUsd)}`}
        {unpricedCalls > 0 && `, and ${plural(unpricedCalls, "call")} of unknown price`}
      </small>
      {budgetUsd !== null && (
        <progress className="bar" value={isSpent ? 1 : usd / budgetUsd} aria-label="Budget spent" />
      )}
    </div>
  );
}
