import type { ReactNode } from "react";
import type { QueryResult } from "../../../schemas/query.ts";
import { PlainText, visible } from "../components/index.ts";

export function ResultTable({ result: { columns, rows } }: { result: QueryResult }): ReactNode {
  if (rows.length === 0) return <p className="faint">No rows.</p>;
  return (
    <div className="query-result" tabIndex={0} role="group" aria-label="The query’s result">
      <table>
        <thead>
          <tr>
            {columns.map(({ name, type }) => (
              <th key={name} title={type}>
                {visible(name)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {columns.map(({ name }) => {
                const cell = row[name] ?? null;
                const text = typeof cell === "string" ? cell : JSON.stringify(cell);
                return (
                  <td key={name} className={cell === null ? "faint" : undefined}>
                    <PlainText text={text} limit={300} />
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
