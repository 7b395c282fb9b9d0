import type { ReactNode } from "react";
import { count, dollars } from "../../../core/results/charts.ts";
import { sum } from "../../../core/base/values.ts";
import type { Estimate } from "../../../schemas/running.ts";
import { Card, Empty, NoSandboxBadge, visible } from "../components/index.ts";

export function costOf({ usd, variants }: Estimate): string {
  if (usd !== null) return usd === 0 ? "at no cost" : `for about ${dollars(usd)}`;
  const known = sum(variants.map((variant) => variant.usd ?? 0));
  return known > 0 ? `for about ${dollars(known)} and an unknown amount` : "at an unknown cost";
}

export function EstimateCard({ estimate: { variants, spend } }: { estimate: Estimate }): ReactNode {
  const budget =
    spend.budgetUsd === null
      ? "No budget is set"
      : `${dollars(Math.max(0, spend.budgetUsd - spend.usd))} of the budget is left`;
  return (
    <Card title="Runs to make" actions={<small className="faint">{budget}</small>} flush>
      {variants.length === 0 ? (
        <Empty title="It runs no variant" icon="terminal">
          Its runs come from <code>groundseal import runs</code>.
        </Empty>
      ) : (
        <table className="table">
          <thead>
            <tr>
              <th>Variant</th>
              <th>Family</th>
              <th className="number">Runs</th>
              <th className="number">Cost</th>
              <th>Basis</th>
            </tr>
          </thead>
          <tbody>
            {variants.map(({ hash, name, isolation, family, runs, usd, basis }) => (
              <tr key={hash}>
                <th scope="row">
                  {visible(name)} {isolation === "none" && <NoSandboxBadge />}
                </th>
                <td>{visible(family)}</td>
                <td className="number">{count(runs)}</td>
                <td className="number">{dollars(usd)}</td>
                <td className="faint">{basis}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Card>
  );
}
