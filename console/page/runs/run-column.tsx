import type { ReactNode } from "react";
import { dollars, duration } from "../../../core/results/charts.ts";
import type { RunDetail } from "../../../schemas/console/runs.ts";
import {
  Badge,
  Card,
  Hash,
  NoSandboxBadge,
  Notice,
  PlainText,
  visible,
} from "../components/index.ts";
import { ExcerptText } from "./excerpt-text.tsx";
import { Grades } from "./grades.tsx";
import { Transcript } from "./transcript.tsx";
import { VerdictBadge } from "./verdict.tsx";

interface Props {
  dataset: string;
  run: RunDetail;
  /** The run beside it. */
  against: RunDetail | undefined;
}

export function RunColumn({ dataset, run, against }: Props): ReactNode {
  return (
    <div className="run-column">
      <header className="row">
        <VerdictBadge verdict={run.verdict} />
        {run.isCostly && <Badge tone="bad">Costly</Badge>}
        <h2>{visible(run.variant)}</h2>
        <span className="faint">round {run.round}</span>
        {run.isolation === "none" && <NoSandboxBadge />}
        <small className="row push faint">
          {run.costUsd === undefined ? "cost unknown" : dollars(run.costUsd)}
          {" · "}
          {run.seconds === undefined ? "time unknown" : duration(run.seconds)} ·{" "}
          <Hash value={run.id} />
        </small>
      </header>
      <Card title={against && against.case !== run.case ? `Task of ${visible(run.case)}` : "Task"}>
        <div className="run-task" tabIndex={0} role="group" aria-label="Task">
          <ExcerptText excerpt={run.task} />
        </div>
      </Card>
      <Card title="Answer">
        <div className="stack tight">
          <Ending run={run} />
          {run.output.text.trim() === "" ? (
            <p className="faint">It gave no answer.</p>
          ) : (
            <ExcerptText excerpt={run.output} code />
          )}
        </div>
      </Card>
      <Grades dataset={dataset} run={run} against={against} />
      <Transcript dataset={dataset} run={run} />
    </div>
  );
}

function Ending({ run: { outcome, cause, reason } }: { run: RunDetail }): ReactNode {
  if (outcome === "answered") return null;
  const isFault = outcome === "harness-fault";
  const title = `${isFault ? "Harness fault" : "Agent failure"}${cause ? `: ${cause}` : ""}`;
  return (
    <Notice tone={isFault ? "warn" : "bad"} title={title}>
      {reason && <PlainText text={reason} />}
    </Notice>
  );
}
