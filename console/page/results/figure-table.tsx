import type { ReactNode } from "react";
import { ungrouped, type Figures } from "../../../core/results/charts.ts";
import { visible } from "../components/index.ts";

/** The first cell of a row is its heading. */
export function FigureTable({
  numbersFrom = 1,
  ...figures
}: Figures & { numbersFrom?: number }): ReactNode {
  const { columns, rows } = ungrouped(figures);
  const firstNumber = numbersFrom + columns.length - figures.columns.length;
  const classOf = (at: number): string | undefined => (at >= firstNumber ? "number" : undefined);
  return (
    <div className="scrolls" tabIndex={0}>
      <table className="table result-figures">
        <thead>
          <tr>
            {columns.map((title, at) => (
              <th key={at} scope="col" className={classOf(at)}>
                {visible(title)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([heading = "", ...cells], row) => (
            <tr key={row}>
              <th scope="row">{visible(heading)}</th>
              {cells.map((cell, at) => (
                <td key={at} className={classOf(at + 1)}>
                  {visible(cell)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
