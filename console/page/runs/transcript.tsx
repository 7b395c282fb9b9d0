import { useState, type ReactNode } from "react";
import { dollars, duration, spent } from "../../../core/results/charts.ts";
import { plural } from "../../../core/base/values.ts";
import type { RunDetail, Turn } from "../../../schemas/console/runs.ts";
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

const limit = 50;
const NO_USAGE = { inputTokens: undefined, outputTokens: undefined, costUsd: undefined };

export function Transcript({
  dataset,
  run: { id, calls, log },
}: {
  dataset: string;
  run: RunDetail;
}): ReactNode {
  const [offset, setOffset] = useState(0);
  const read = useRead(
    "GET /api/run/turns",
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
  const isUnpriced = calls.spend.unpriced === calls.models;
  const totals = [
    plural(calls.tools, "tool call"),
    ...(calls.models > 0
      ? [
          plural(calls.models, "model call"),
          tokensOf(calls),
          isUnpriced ? "cost unknown" : spent(calls.spend),
        ]
      : []),
  ];
  return (
    <Card flush title="Transcript" actions={<small className="faint">{totals.join(" · ")}</small>}>
      <Loaded read={read}>
        {({ total, items, lacksLog }) => (
          <>
            {lacksLog && (
              <p className="run-log faint">
                Only its calls are shown. What the user said is in the log that it was imported
                from, which this machine lacks. Add it with <code>groundseal traces ingest</code>.
              </p>
            )}
            {total === 0 && <Empty title="It made no calls" icon="terminal" />}
            <ol className="steps">
              {items.map((turn, at) => (
                <TurnItem key={offset + at} number={offset + at + 1} turn={turn} />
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

function TurnItem({ number, turn }: { number: number; turn: Turn }): ReactNode {
  // A long system prompt would push the conversation out of view.
  const isSetup = turn.kind === "message" && turn.role !== "user";
  return (
    <li className={`turn-${turn.kind}`}>
      <span className="step-number">{number}</span>
      <div className="stack tight">
        <div className="row">
          <h3>{visible(actorOf(turn))}</h3>
          {turn.kind === "model" && <Badge tone="accent">Model</Badge>}
          {turn.kind === "tool" && <Badge>Tool</Badge>}
          <small className="push faint">{figuresOf(turn)}</small>
        </div>
        {turn.kind === "tool" ? (
          <ToolExchange step={turn} />
        ) : (
          turn.text && <ExcerptText excerpt={turn.text} limit={isSetup ? 300 : 1500} />
        )}
        {turn.kind !== "message" && turn.error && (
          <Notice tone="warn">
            <PlainText text={turn.error} limit={1500} />
          </Notice>
        )}
      </div>
    </li>
  );
}

function actorOf(turn: Turn): string {
  if (turn.kind === "message") return turn.role;
  return turn.kind === "tool" ? turn.tool : turn.model;
}

function ToolExchange({
  step: { input, sent, notes, gap, result, table },
}: {
  step: Turn & { kind: "tool" };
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

function tokensOf({ tokens, unmetered }: NonNullable<RunDetail["calls"]>): string {
  if (unmetered === 0) return plural(tokens, "token");
  return tokens === 0 ? "tokens unknown" : `at least ${plural(tokens, "token")}`;
}

/** Only those that are known: the transcript's totals say what is not. */
function figuresOf(turn: Turn): string {
  const { at, seconds } = turn;
  const { inputTokens, outputTokens, costUsd } = turn.kind === "model" ? turn : NO_USAGE;
  return [
    inputTokens !== undefined && `${plural(inputTokens, "token")} in`,
    outputTokens !== undefined && `${plural(outputTokens, "token")} out`,
    costUsd !== undefined && dollars(costUsd),
    at !== undefined && (at === 0 ? "at the start" : `at ${duration(at)}`),
    seconds !== undefined && `took ${duration(seconds)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}
