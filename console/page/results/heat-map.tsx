import type { ReactNode } from "react";
import { columnName, count, runsBehind } from "../../../core/results/charts.ts";
import type { CaseRow } from "../../../schemas/console/results.ts";
import { useRead } from "../api.ts";
import { Badge, Card, links, Loaded, Pager, visible } from "../components/index.ts";
import { useOffset } from "../runs/use-offset.ts";
import type { SectionProps } from "./section.ts";
import { ShadedCell, ShadedHead } from "./shaded.tsx";

const limit = 25;

export function HeatMap({
  dataset,
  results: { heldBack, variants: standings },
}: SectionProps): ReactNode {
  const [offset, setOffset] = useOffset("cases");
  const read = useRead(
    "GET /api/results/cases",
    { dataset, offset, limit },
    { keepsPrevious: true },
  );
  const headingOf = (name: string): string =>
    columnName(standings.find((one) => one.name === name) ?? { name, complete: true });
  return (
    <Card flush title="Case by case">
      <p className="result-note">
        The percentage of runs that passed, hardest case first. A dash means that no run was scored.
        A cell leads to its runs.
      </p>
      <Loaded read={read}>
        {({ total, items, variants }) => (
          <>
            <div className="shaded">
              <table>
                <ShadedHead corner="Case" variants={variants.map(headingOf)} />
                <tbody>
                  {items.map((row) => (
                    <Row key={row.case} dataset={dataset} row={row} variants={variants} />
                  ))}
                  {heldBack.cases > 0 && (
                    <tr>
                      <th scope="row" className="faint">
                        {count(heldBack.cases)} held back
                      </th>
                      {heldBack.rates.map((rate, at) => (
                        <ShadedCell key={at} rate={rate} />
                      ))}
                    </tr>
                  )}
                </tbody>
              </table>
            </div>
            <Pager total={total} offset={offset} limit={limit} onChange={setOffset} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Row({
  dataset,
  row,
  variants,
}: {
  dataset: string;
  row: CaseRow;
  variants: string[];
}): ReactNode {
  return (
    <tr>
      <th scope="row">
        <a href={links.runs(dataset, { case: row.case })}>{visible(row.case)}</a>
        <small className="faint">{row.environment}</small>
        {row.isDisputed && (
          <a href={links.disputes(dataset, { case: row.case })}>
            <Badge tone="warn" icon="flag">
              Disputed
            </Badge>
          </a>
        )}
      </th>
      {row.scores.map(({ passed, scored }, at) => (
        <ShadedCell
          key={at}
          rate={scored === 0 ? null : passed / scored}
          href={links.runs(dataset, runsBehind.score(row.case, variants[at]))}
          title={`${passed} of ${scored} passed`}
        />
      ))}
    </tr>
  );
}
