import type { ReactNode } from "react";
import { percent, reliabilityChart, reliabilityTable } from "../../../core/results/charts.ts";
import { Card, links, visible } from "../components/index.ts";
import { Chart } from "./chart.tsx";
import { FigureTable } from "./figure-table.tsx";
import { rankedIn, type SectionProps } from "./section.ts";

export function Reliability({ dataset, results }: SectionProps): ReactNode {
  const curves = rankedIn(results).map((variant) => ({
    variant,
    k: Object.keys(variant.passHatK).length,
  }));
  if (curves.length === 0) return null;
  const isKnown = curves.some(({ k }) => k > 1);
  return (
    <Card flush title="Does it pass every time?">
      <p className="result-note">
        {isKnown
          ? "Give an agent the same case k times. The solid line is the chance that every run passes (pass^k), and the dashed line that at least one does (pass@k)."
          : "Not known: it takes two or more rounds of every case to measure that."}
      </p>
      {isKnown && (
        <div className="result-multiples">
          {curves.map(({ variant, k }) => {
            const reading =
              k > 1 ? `${percent(variant.passHatK[k])} pass all ${k} runs` : "One round only";
            return (
              <figure key={variant.hash}>
                <figcaption>
                  <a href={links.runs(dataset, { variant: variant.name })}>
                    {visible(variant.name)}
                  </a>
                  <small className="faint">{reading}</small>
                </figcaption>
                {k > 1 && <Chart chart={reliabilityChart(variant, k)} description={reading} />}
              </figure>
            );
          })}
        </div>
      )}
      {isKnown && <FigureTable {...reliabilityTable(rankedIn(results))} />}
    </Card>
  );
}
