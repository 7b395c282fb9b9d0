import "./runs.css";
import type { ReactNode } from "react";
import type { RunDetail } from "../../../schemas/console/runs.ts";
import { useRead } from "../api.ts";
import { Badge, links, Loaded, Page, useFilters, visible } from "../components/index.ts";
import { Graded } from "./no-runs.tsx";
import { OtherRuns } from "./other-runs.tsx";
import { RunColumn } from "./run-column.tsx";
import { DepartureNotice, ProvisionalBadge } from "./verdict.tsx";

export function RunPage({ dataset, id }: { dataset: string; id: string }): ReactNode {
  const [address] = useFilters();
  const beside = address.beside === id ? undefined : address.beside;
  const read = useRead("GET /api/run", { dataset, id }, { keepsPrevious: true });
  const other = useRead(
    "GET /api/run",
    { dataset, id: beside ?? "" },
    { enabled: Boolean(beside) },
  );
  const shown = read.data;
  return (
    <Page
      wide
      title={shown ? visible(shown.case) : "Run"}
      subtitle={
        <>
          <a href={links.runs(dataset)}>Runs of {dataset}</a>
          {shown && <CaseFacts dataset={dataset} run={shown} />}
        </>
      }
      actions={shown && <OtherRuns dataset={dataset} run={shown} beside={beside} />}
    >
      <DepartureNotice departure={read.error ? undefined : shown?.departure} />
      <Graded dataset={dataset} read={read}>
        {(run) => (
          <div className={beside ? "run-pair" : "run-alone"}>
            <RunColumn
              key={run.id}
              dataset={dataset}
              run={run}
              against={beside ? other.data : undefined}
            />
            {beside && (
              <div className="run-beside">
                <Loaded read={other}>
                  {(second) => (
                    <RunColumn key={second.id} dataset={dataset} run={second} against={run} />
                  )}
                </Loaded>
              </div>
            )}
          </div>
        )}
      </Graded>
    </Page>
  );
}

function CaseFacts({ dataset, run }: { dataset: string; run: RunDetail }): ReactNode {
  return (
    <>
      /<a href={links.runs(dataset, { environment: run.environment })}>{run.environment}</a>/
      <a href={links.runs(dataset, { case: run.case })}>this case</a>
      {run.provisional && <ProvisionalBadge departure={run.departure} />}
      {run.isHeldBack && <Badge tone="accent">Held back</Badge>}
      {run.isDisputed && (
        <a href={links.disputes(dataset, { case: run.case })}>
          <Badge tone="warn" icon="flag">
            Disputed
          </Badge>
        </a>
      )}
    </>
  );
}
