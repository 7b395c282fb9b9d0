import { EXPLANATION, holdoutTables } from "../../core/grading/suites/holdout/table.ts";
import type { Report } from "../../schemas/report.ts";
import { oneLine, paragraphs, table } from "../layout.ts";

export function showHoldout({ holdout }: Report): string | undefined {
  if (!holdout) return undefined;
  const { figures, byClass } = holdoutTables(holdout);
  return paragraphs(aligned(figures), EXPLANATION, `Hits by class\n${aligned(byClass)}`);
}

function aligned(rows: string[][]): string {
  const numeric = [...(rows[0] ?? []).keys()].slice(2);
  return table(
    rows.map((row) => row.map((cell) => oneLine(cell, 60))),
    numeric,
  );
}
