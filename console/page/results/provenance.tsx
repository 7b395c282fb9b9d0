import { Fragment, type ReactNode } from "react";
import { gateName } from "../../../core/dataset/wording.ts";
import { judgeFacts, PIN_NOTE } from "../../../core/results/charts.ts";
import { Card, PlainText } from "../components/index.ts";
import type { SectionProps } from "./section.ts";

export function Provenance({ dataset, results: { pin, judge } }: SectionProps): ReactNode {
  const waivers = (pin?.waivers ?? []).map(
    ({ gate, environment, reason }) => `${gateName(gate)} in ${environment}: ${reason}`,
  );
  const facts: [string, string[]][] = [
    ["Pin", [pin ? `${dataset}, version ${pin.version}` : "None covers these files"]],
    ["Signed by", pin?.signers ?? []],
    ["Notes", pin?.notes ?? []],
    ["Waivers", waivers],
    ["Judge", judge ? judgeFacts(judge) : []],
  ];
  return (
    <Card title="What these results rest on">
      <div className="stack">
        <dl className="facts">
          {facts
            .filter(([, values]) => values.length > 0)
            .map(([term, values]) => (
              <Fragment key={term}>
                <dt>{term}</dt>
                <dd>
                  {values.map((value, at) => (
                    <PlainText key={at} text={value} />
                  ))}
                </dd>
              </Fragment>
            ))}
        </dl>
        <small className="faint">{PIN_NOTE}</small>
      </div>
    </Card>
  );
}
