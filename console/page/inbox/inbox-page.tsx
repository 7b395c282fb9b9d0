import type { ReactNode } from "react";
import { plural } from "../../../core/base/values.ts";
import type { Overview } from "../../../schemas/console/pipeline.ts";
import type { OutputOf } from "../../../schemas/console/routes.ts";
import { useRead } from "../api.ts";
import { Card, Empty, FailureNotice, links, Loaded, Page } from "../components/index.ts";
import { EnvironmentTable } from "./environment-table.tsx";
import { ToDos } from "./to-dos.tsx";
import { SpendMeter } from "./spend-meter.tsx";
import { StageBadge } from "./stages.tsx";
import { PipelineNotices, WorkStatus } from "./work-status.tsx";
import "./inbox.css";

const MOST_ENVIRONMENTS = 8;

export function InboxPage(): ReactNode {
  const inbox = useRead("GET /api/inbox", {});
  // Spend is the workspace's, so every dataset gives the same.
  const spend = inbox.data?.datasets[0]?.standing.spend;
  return (
    <Page title="Inbox" actions={spend && <SpendMeter spend={spend} />}>
      <PipelineNotices />
      <Loaded read={inbox}>{(data) => <Inbox {...data} />}</Loaded>
    </Page>
  );
}

function Inbox({ datasets, unreadable }: OutputOf<"GET /api/inbox">): ReactNode {
  if (datasets.length + unreadable.length === 0) return <NoDatasets />;
  return (
    <>
      {unreadable.map(({ dataset, failure }) => (
        <FailureNotice key={dataset} title={`${dataset} cannot be read`} failure={failure} />
      ))}
      {datasets.length > 0 && (
        <ToDos toDos={datasets.flatMap(({ errands }) => errands)} namesDatasets />
      )}
      {datasets.map((overview) => (
        <DatasetCard key={overview.standing.dataset} overview={overview} />
      ))}
    </>
  );
}

function DatasetCard({ overview }: { overview: Overview }): ReactNode {
  const { dataset, version, environments } = overview.standing;
  const more = environments.length - MOST_ENVIRONMENTS;
  const title = (
    <span className="row">
      <a href={links.pipeline(dataset)}>{dataset}</a>
      <small className="faint">version {version}</small>
    </span>
  );
  return (
    <Card title={title} actions={<StageBadge standing={overview.standing} />} flush>
      <WorkStatus standing={overview.standing} />
      <EnvironmentTable overview={overview} limit={MOST_ENVIRONMENTS} />
      {more > 0 && (
        <a className="more-environments" href={links.pipeline(dataset)}>
          {plural(more, "more environment")}
        </a>
      )}
    </Card>
  );
}

function NoDatasets(): ReactNode {
  return (
    <Card>
      <Empty title="This workspace has no datasets yet" icon="pipeline">
        <p>
          Bring one with <code>groundseal import cases</code>, and it will appear here. To see the
          whole pipeline on an example, run <code>groundseal demo</code>.
        </p>
      </Empty>
    </Card>
  );
}
