import type { ReactNode } from "react";
import { gateName } from "../../../core/dataset/wording.ts";
import { count, runsBehind } from "../../../core/results/charts.ts";
import { sum } from "../../../core/base/values.ts";
import { Card, links, Notice, PlainText, Prose } from "../components/index.ts";
import type { SectionProps } from "./section.ts";

export function Summary({ dataset, results }: SectionProps): ReactNode {
  const { cases, variants, rounds, cautions, openDisputes } = results;
  const tiles: [string, number, string?][] = [
    ["Cases", cases],
    ["Variants", variants.length],
    ["Minimum rounds", rounds],
    ["Runs", sum(variants.map(({ runs }) => runs)), links.runs(dataset, runsBehind.count("runs"))],
    ["Open disputes", openDisputes, links.disputes(dataset)],
  ];
  return (
    <>
      {cautions.length > 0 && (
        <Notice tone="warn">
          {cautions.map((caution) => (
            <Prose key={caution} text={caution} />
          ))}
        </Notice>
      )}
      <dl className="result-tiles">
        {tiles.map(([name, number, href]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{href ? <a href={href}>{count(number)}</a> : count(number)}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}

export function Waivers({ results: { pin } }: SectionProps): ReactNode {
  if (!pin?.waivers.length) return null;
  return (
    <Card title="Waivers">
      <div className="stack">
        {pin.waivers.map(({ gate, environment, reason }, at) => (
          <div key={at}>
            <h3>
              {gateName(gate)} in {environment}
            </h3>
            <PlainText text={reason} />
          </div>
        ))}
      </div>
    </Card>
  );
}
