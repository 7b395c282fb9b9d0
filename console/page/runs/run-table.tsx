import { useRef, type ReactNode } from "react";
import { dollars, duration } from "../../../core/results/charts.ts";
import type { RunRow } from "../../../schemas/console/runs.ts";
import { Badge, links, useHotkeys, visible } from "../components/index.ts";
import { VerdictBadge } from "./verdict.tsx";

export function RunTable({ dataset, runs }: { dataset: string; runs: RunRow[] }): ReactNode {
  const body = useRef<HTMLTableSectionElement>(null);
  function moveFocus(by: number): void {
    const anchors = [...(body.current?.querySelectorAll("a") ?? [])];
    anchors[anchors.findIndex((anchor) => anchor === document.activeElement) + by]?.focus();
  }
  useHotkeys({ j: () => moveFocus(1), k: () => moveFocus(-1) });
  return (
    <div className="run-list scrolls">
      <table className="table run-table">
        <thead>
          <tr>
            <th>Case</th>
            <th>Variant</th>
            <th className="number">Round</th>
            <th>Verdict</th>
            <th>Failed on</th>
            <th className="number">Cost</th>
            <th className="number">Time</th>
          </tr>
        </thead>
        <tbody ref={body}>
          {runs.map((run) => (
            <tr key={run.id}>
              <th scope="row" className="truncate">
                <a href={links.run(dataset, run.id)} title={run.case}>
                  {visible(run.case)}
                </a>
                <small className="faint">{run.environment}</small>
              </th>
              <td className="truncate" title={run.variant}>
                {visible(run.variant)}
              </td>
              <td className="number">{run.round}</td>
              <td>
                <VerdictBadge verdict={run.layerVerdict ?? run.verdict} />
              </td>
              <td className="truncate faint">
                {run.isCostly && <Badge tone="bad">Costly</Badge>} {failedOn(run)}
              </td>
              <td className="number faint">
                {run.costUsd === undefined ? "–" : dollars(run.costUsd)}
              </td>
              <td className="number faint">
                {run.seconds === undefined ? "–" : duration(run.seconds)}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function failedOn({ isRefused, outcome, failed, kinds, verdict, layerVerdict }: RunRow): string {
  if (isRefused) return "refused by the provider";
  if (outcome === "agent-failure") return "agent failure";
  if (verdict === "failed" && layerVerdict && layerVerdict !== "failed")
    return `another layer: ${failed.join(", ")}`;
  const how = kinds.filter((kind) => kind === "abstained" || kind === "unparsed");
  return failed.join(", ") + (how.length > 0 ? ` (${how.join(", ")})` : "");
}
