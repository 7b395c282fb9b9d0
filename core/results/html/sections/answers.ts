import type { Report } from "../../../../schemas/report.ts";
import { ANSWER_NOTE, ANSWER_TITLES, answerFigures } from "../../scores/answer-table.ts";
import type { Content } from "../markup.ts";
import { label, section, table } from "../parts.ts";

export function answers({ answers: counts = [] }: Report): Content {
  if (counts.length === 0) return undefined;
  const rows = counts.map((row) => [
    label(row.environment),
    label(row.name),
    ...answerFigures(row),
  ]);
  return section("Answers by environment", ANSWER_NOTE, table(ANSWER_TITLES, rows));
}
