import type { ReactNode } from "react";
import {
  costChart,
  costNote,
  dollars,
  duration,
  isWorthPlotting,
  keyOf,
  pointOf,
  spent,
} from "../../../core/results/charts.ts";
import { Badge, Card, links, visible } from "../components/index.ts";
import { Chart } from "./chart.tsx";
import { rankedIn, type SectionProps } from "./section.ts";

export function Cost({ dataset, results }: SectionProps): ReactNode {
  const ranked = rankedIn(results);
  if (ranked.length === 0) return null;
  const points = ranked.flatMap(pointOf);
  const hasCosts = isWorthPlotting(points);
  return (
    <Card
      flush
      title="Cost"
      actions={
        <small className="faint">The judge, apart from this: {spent(results.judgeSpend)}</small>
      }
    >
      <p className="result-note">{costNote(points)}</p>
      <div className="result-cost">
        {hasCosts && (
          <Chart chart={costChart(points)} description="Cost against pass rate, as in the tables" />
        )}
        <table className="table">
          <thead>
            <tr>
              <th>Variant</th>
              <th className="number">Per run</th>
              <th className="number">Per pass</th>
              <th className="number">Time per run</th>
            </tr>
          </thead>
          <tbody>
            {ranked.map(({ hash, name, goodValue, passed, cost, time }, at) => (
              <tr key={hash}>
                <th scope="row">
                  <span className="row">
                    {hasCosts && <span className="faint">{keyOf(at)}</span>}
                    <a href={links.runs(dataset, { variant: name })}>{visible(name)}</a>
                    {hasCosts && goodValue && <Badge tone="accent">Good value</Badge>}
                  </span>
                </th>
                <td className="number">{dollars(cost.perRun)}</td>
                <td className="number">{passed === 0 ? "no pass" : dollars(cost.perPass)}</td>
                <td className="number">{duration(time.perRun)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Card>
  );
}
