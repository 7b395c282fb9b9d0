import type { ReactNode } from "react";
import { count, runsBehind, unfinishedGroups } from "../../../core/results/charts.ts";
import { Card, links, PlainText, visible } from "../components/index.ts";
import type { SectionProps } from "./section.ts";

export function Unfinished({ dataset, results: { variants } }: SectionProps): ReactNode {
  return unfinishedGroups(variants).map(({ field, title, note, rows }) => (
    <Card key={title} flush title={title}>
      <p className="result-note">{note}</p>
      <table className="table">
        <tbody>
          {rows.map(({ hash, name, runs, ended, reasons }) => (
            <tr key={hash}>
              <th scope="row">
                <a href={links.runs(dataset, runsBehind.count(field, name))}>{visible(name)}</a>
              </th>
              <td className="faint result-reason">
                {reasons.map((one) => (
                  <div key={one.reason} className="counted-reason">
                    <a href={links.runs(dataset, runsBehind.reason(field, name, one.reason))}>
                      {count(one.runs)} ×
                    </a>
                    <PlainText text={one.reason} />
                  </div>
                ))}
              </td>
              <td className="number result-share">
                <a href={links.runs(dataset, runsBehind.count(field, name))}>{count(ended)}</a> of{" "}
                <a href={links.runs(dataset, runsBehind.count("runs", name))}>{count(runs)}</a>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  ));
}
