import type { ReactNode } from "react";
import { metricTable } from "../../../core/results/charts.ts";
import { Card } from "../components/index.ts";
import { FigureTable } from "./figure-table.tsx";
import type { SectionProps } from "./section.ts";

export function Measures({ results: { variants, tables } }: SectionProps): ReactNode {
  return [metricTable(variants) ?? [], tables].flat().map(({ title, explanation, ...figures }) => (
    <Card key={title} flush title={title}>
      <p className="result-note">{explanation}</p>
      <FigureTable {...figures} />
    </Card>
  ));
}
