import type { ReactNode } from "react";
import {
  count,
  errorBarChart,
  LEAD_TITLE,
  leadCell,
  leaderboardNote,
  percent,
  placeOf,
  range,
  runsBehind,
  truthNotes,
  weighsLeads,
  type VariantCount,
} from "../../../core/results/charts.ts";
import type { VariantResult } from "../../../schemas/report.ts";
import { Card, links, visible } from "../components/index.ts";
import { Chart } from "./chart.tsx";
import type { SectionProps } from "./section.ts";

const COUNTS = [
  ["Passed", "passed"],
  ["Failed", "failed"],
  ["Unparsed", "unparsed"],
  ["Abstained", "abstained"],
  ["Refused", "refused"],
  ["Unsettled", "unsettled"],
  ["Skipped", "skipped"],
  ["Faults", "faults"],
] as const satisfies [string, VariantCount][];

export function Leaderboard({ dataset, results }: SectionProps): ReactNode {
  const { variants } = results;
  const hasLeads = weighsLeads(variants);
  const counts = COUNTS.filter(([, field]) => variants.some((one) => (one[field] ?? 0) > 0));
  return (
    <Card flush title="Leaderboard">
      <p className="result-note">{leaderboardNote(variants)}</p>
      <p className="result-note">{visible(truthNotes(results).join(" "))}</p>
      <div className="scrolls">
        <table className="table leaderboard">
          <thead>
            <tr>
              <th>Rank</th>
              <th>Variant</th>
              <th className="number">Pass rate</th>
              <th>95% interval, from 0 to 100%</th>
              <th className="number">Answer only</th>
              {hasLeads && <th className="number">{LEAD_TITLE}</th>}
              {counts.map(([title]) => (
                <th key={title} className="number">
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {variants.map((one) => (
              <tr key={one.hash}>
                <td className="faint nowrap">{placeOf(one, variants)}</td>
                <th scope="row">
                  <a href={links.runs(dataset, { variant: one.name })}>{visible(one.name)}</a>
                  {one.family !== one.name && (
                    <small className="faint">{visible(one.family)}</small>
                  )}
                </th>
                <Rates variant={one} />
                {hasLeads && <td className="number">{leadCell(one)}</td>}
                {counts.map(([title, field]) => (
                  <td key={title} className="number faint">
                    {!one[field] ? (
                      0
                    ) : (
                      <a href={links.runs(dataset, runsBehind.count(field, one.name))}>
                        {count(one[field] ?? 0)}
                      </a>
                    )}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Card>
  );
}

function whyUnranked({ missing, unjudged = 0 }: VariantResult): string {
  const lacks = [
    missing > 0 && `it lacks ${count(missing)} of its runs`,
    unjudged > 0 && `the judge has given no verdict on ${count(unjudged)} of its runs`,
  ];
  return lacks.filter(Boolean).join(", and ") || "every run was skipped";
}

function Rates({ variant }: { variant: VariantResult }): ReactNode {
  const { rank, passRate, interval, answerOnlyRate, withoutWaived } = variant;
  if (rank === null || passRate === null) {
    return (
      <td colSpan={3} className="faint">
        <p className="result-unranked">Unranked: {whyUnranked(variant)}.</p>
      </td>
    );
  }
  return (
    <>
      <td className="number">
        <b>{percent(passRate)}</b>
        <small className="faint">{range(interval)}</small>
        {withoutWaived && (
          <small className="faint">{percent(withoutWaived.passRate)} without waived cases</small>
        )}
      </td>
      <td className="error-bar">
        <Chart chart={errorBarChart(passRate, interval)} description={range(interval)} />
      </td>
      <td className="number">{percent(answerOnlyRate)}</td>
    </>
  );
}
