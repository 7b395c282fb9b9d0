import type { ReactNode } from "react";
import { runsBehind, SPLIT_TITLES } from "../../../core/results/charts.ts";
import { plural } from "../../../core/base/values.ts";
import { Card, links, visible } from "../components/index.ts";
import { rankedIn, type SectionProps } from "./section.ts";
import { ShadedCell, ShadedHead } from "./shaded.tsx";

export function Splits({ dataset, results }: SectionProps): ReactNode {
  const ranked = rankedIn(results);
  if (ranked.length === 0 || results.splits.length === 0) return null;
  return (
    <Card flush title="Strengths and weaknesses">
      <p className="result-note">
        Pass rates in percent. Stronger shading means more failures. A row with few cases is a hint,
        not a finding.
      </p>
      {results.splits.map(({ by, total, largest }) => {
        const runsOf = (value: string, variant?: string): string =>
          links.runs(dataset, runsBehind.split({ by, value }, variant));
        const corner =
          SPLIT_TITLES[by] +
          (largest.length < total ? `: the ${largest.length} largest of ${total}` : "");
        return (
          <div key={by} className="shaded">
            <table>
              <ShadedHead corner={corner} variants={ranked.map(({ name }) => name)} />
              <tbody>
                {largest.map(({ value, cases, variants }) => (
                  <tr key={value}>
                    <th scope="row">
                      <a href={runsOf(value)}>{visible(value)}</a>
                      <small className="faint">{plural(cases, "case")}</small>
                    </th>
                    {ranked.map(({ hash, name }) => (
                      <ShadedCell
                        key={hash}
                        rate={variants.find((one) => one.hash === hash)?.passRate ?? null}
                        href={runsOf(value, name)}
                      />
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        );
      })}
    </Card>
  );
}
