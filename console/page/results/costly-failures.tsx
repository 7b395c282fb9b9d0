import type { ReactNode } from "react";
import { count, runsBehind } from "../../../core/results/charts.ts";
import { useRead } from "../api.ts";
import { Badge, Card, links, Loaded, Pager, PlainText, visible } from "../components/index.ts";
import { useOffset } from "../runs/use-offset.ts";
import type { SectionProps } from "./section.ts";

const limit = 5;

export function CostlyFailures({
  dataset,
  results: { variants, heldBack },
}: SectionProps): ReactNode {
  const [offset, setOffset] = useOffset("costly");
  const read = useRead(
    "GET /api/results/costly",
    { dataset, offset, limit },
    { keepsPrevious: true },
  );
  const failing = variants.filter(({ costlyFailures }) => costlyFailures > 0);
  if (failing.length === 0) return null;
  const totals = failing.map(({ hash, name, costlyFailures }) => (
    <a key={hash} href={links.runs(dataset, runsBehind.count("costlyFailures", name))}>
      <Badge tone="bad">
        {visible(name)}: {count(costlyFailures)}
      </Badge>
    </a>
  ));
  return (
    <Card flush title="Costly failures">
      <div className="row result-note">
        The dataset marks these mistakes as too serious to average away.
        {heldBack.costlyFailures > 0 &&
          ` On held-back cases, and not listed: ${count(heldBack.costlyFailures)}.`}
        <span className="row push">{totals}</span>
      </div>
      <Loaded read={read}>
        {({ total, items }) => (
          <>
            <table className="table">
              <tbody>
                {items.map(({ case: id, variant, reasons, failures, runs }) => (
                  <tr key={`${id}\n${variant}`}>
                    <th scope="row">
                      <a href={links.runs(dataset, runsBehind.costly(id, variant))}>
                        {visible(id)}
                      </a>
                    </th>
                    <td>{visible(variant)}</td>
                    <td className="faint result-reason">
                      <PlainText text={reasons.join(" ")} limit={300} />
                    </td>
                    <td className="number">
                      <a href={links.runs(dataset, runsBehind.costly(id, variant))}>{failures}</a>{" "}
                      of {runs} failed
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
            <Pager total={total} offset={offset} limit={limit} onChange={setOffset} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
