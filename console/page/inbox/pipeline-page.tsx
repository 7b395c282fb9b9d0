import type { ReactNode } from "react";
import type { Standing } from "../../../schemas/standing.ts";
import { useChange, useRead } from "../api.ts";
import { Card, FailureNotice, Hash, Loaded, Page } from "../components/index.ts";
import { CancelButton } from "./cancel-button.tsx";
import { EnvironmentTable } from "./environment-table.tsx";
import { ToDos } from "./to-dos.tsx";
import { SpendMeter } from "./spend-meter.tsx";
import { StageBadge, Stages } from "./stages.tsx";
import { StandingLists, StandingNotices } from "./standing-notices.tsx";
import { PipelineNotices, WorkStatus } from "./work-status.tsx";
import "./inbox.css";

export function PipelinePage({ dataset }: { dataset: string }): ReactNode {
  const pipeline = useRead("GET /api/pipeline", { dataset });
  const cancel = useChange("POST /api/cancel");
  const standing = pipeline.data?.standing;
  const actions = standing && (
    <>
      <SpendMeter spend={standing.spend} />
      <CancelButton
        standing={standing}
        busy={cancel.isPending}
        onConfirm={() => cancel.mutate({ dataset })}
      />
    </>
  );
  return (
    <Page title={dataset} subtitle={standing && <Subtitle standing={standing} />} actions={actions}>
      <PipelineNotices />
      {cancel.error && <FailureNotice title="Not cancelled" failure={cancel.error.failure} />}
      <Loaded read={pipeline}>
        {(overview) => (
          <>
            <Stages standing={overview.standing} />
            <StandingNotices standing={overview.standing} />
            <ToDos toDos={overview.errands} />
            <Card title="Environments" flush>
              <WorkStatus dataset={dataset} />
              <EnvironmentTable overview={overview} />
            </Card>
            <StandingLists standing={overview.standing} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Subtitle({ standing }: { standing: Standing }): ReactNode {
  return (
    <>
      Version {standing.version}
      <Hash value={standing.hash} />
      <StageBadge standing={standing} />
    </>
  );
}
