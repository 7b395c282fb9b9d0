import { useState, type ReactNode } from "react";
import { count, dollars, duration, spent } from "../../../core/results/charts.ts";
import { plural } from "../../../core/base/values.ts";
import type { RunDetail, ShownStep } from "../../../schemas/console/runs.ts";
import { useRead } from "../api.ts";
import {
  Badge,
  Card,
  Empty,
  Loaded,
  Notice,
  Pager,
  PlainText,
  visible,
} from "../components/index.ts";
import { ExcerptText } from "./excerpt-text.tsx";
import { ResultTable } from "./result-table.tsx";

const limit = 25;

export function Transcript({
  dataset,
  run: { id, calls, log },
}: {
  dataset: string;
  run: RunDetail;
}): ReactNode {
  const [offset, setOffset] = useState(0);
  const read = useRead(
    "GET /api/run/steps",
    { dataset, id, offset, limit },
    { enabled: calls !== null, keepsPrevious: true },
  );
  if (!calls) {
    return (
      <Card title="Transcript">
        <Empty title="No transcript" icon="terminal">
          This run was imported, with its answer alone.
        </Empty>
      </Card>
    );
  }
  const totals = [
    plural(calls.tools, "tool call"),
    ...(calls.models > 0
      ? [plural(calls.models, "model call"), plural(calls.tokens, "token"), spent(calls.spend)]
      : []),
  ];
  return (
    <Card flush title="Transcript" actions={<small className="faint">{totals.join(" · ")}</small>}>
      <Loaded read={read}>
        {({ total, items }) => (
          <>
            {total === 0 && <Empty title="It made no calls" icon="terminal" />}
            <ol className="steps">
              {items.map((step, at) => (
                <StepItem key={offset + at} number={offset + at + 1} step={step} />
              ))}
            </ol>
            <Pager total={total} offset={offset} limit={limit} onChange={setOffset} />
          </>
        )}
      </Loaded>
      {log && (
        <details className="run-log">
          <summary>Standard error</summary>
          <PlainText text={log} code />
        </details>
      )}
    </Card>
  );
}

function StepItem({ number, step }: { number: number; step: ShownStep }): ReactNode {
  return (
    <li>
      <span className="step-number">{number}</span>
      <div className="stack tight">
        <div className="row">
          <h3>{visible(step.kind === "tool" ? step.tool : step.model)}</h3>
          {step.kind === "model" && <Badge tone="accent">Model</Badge>}
          <small className="push faint">
            {step.kind === "model" && `${usageOf(step)} · `}
            at {duration(step.at)}, took {duration(step.seconds)}
          </small>
        </div>
        {step.kind === "model" ? (
          step.text && <ExcerptText excerpt={step.text} limit={1500} />
        ) : (
          <ToolExchange step={step} />
        )}
        {step.error && (
          <Notice tone="warn">
            <PlainText text={step.error} limit={1500} />
          </Notice>
        )}
      </div>
    </li>
  );
}

function ToolExchange({
  step: { input, sent, notes, gap, result, table },
}: {
  step: ShownStep & { kind: "tool" };
}): ReactNode {
  return (
    <>
      {input.text !== "" && <ExcerptText excerpt={input} code limit={1500} />}
      {sent && (
        <details>
          <summary className="faint">As sent to the service</summary>
          <PlainText text={sent} code />
        </details>
      )}
      {notes?.map((note) => (
        <Notice key={note} tone="warn">
          <PlainText text={note} limit={1500} />
        </Notice>
      ))}
      {gap && (
        <Notice tone="warn">
          <PlainText text={`A gap in the environment: ${gap}`} limit={1500} />
        </Notice>
      )}
      {table && <ResultTable table={table} />}
      {result && (
        <details open={result.text.length < 200}>
          <summary className="faint">Result</summary>
          <ExcerptText excerpt={result} code />
        </details>
      )}
    </>
  );
}

function usageOf({ inputTokens, outputTokens, costUsd }: ShownStep & { kind: "model" }): string {
  const tokens = (used?: number): string => (used === undefined ? "?" : count(used));
  const cost = costUsd === undefined ? "cost unknown" : dollars(costUsd);
  return `${tokens(inputTokens)} tokens in, ${tokens(outputTokens)} out · ${cost}`;
}
