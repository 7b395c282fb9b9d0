import type { ReactNode } from "react";
import { count, findingOf, runsBehind } from "../../../core/results/charts.ts";
import { sum } from "../../../core/base/values.ts";
import { links, Notice, Prose, visible } from "../components/index.ts";
import type { SectionProps } from "./section.ts";

export function Summary({ dataset, results }: SectionProps): ReactNode {
  const { cases, variants, rounds, cautions, openDisputes } = results;
  const tiles: [string, number, string?][] = [
    ["Cases", cases],
    ["Variants", variants.length],
    ["Planned rounds", rounds],
    ["Runs", sum(variants.map(({ runs }) => runs)), links.runs(dataset, runsBehind.count("runs"))],
    ["Open disputes", openDisputes, links.disputes(dataset)],
  ];
  const missing = sum(variants.map((variant) => variant.missing));
  if (missing > 0) tiles.splice(-1, 0, ["Missing runs", missing]);
  return (
    <>
      <p className="result-finding">{visible(findingOf(results))}</p>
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
