import type { ReactNode } from "react";
import type { Standing } from "../../../schemas/standing.ts";
import { useRead } from "../api.ts";
import { Card, Hash, Loaded, Page } from "../components/index.ts";
import { EnvironmentTable } from "./environment-table.tsx";
import { ToDos } from "./to-dos.tsx";
import { SpendMeter } from "./spend-meter.tsx";
import { StageBadge, Stages } from "./stages.tsx";
import { StandingLists, StandingNotices } from "./standing-notices.tsx";
import { PipelineNotices, WorkStatus } from "./work-status.tsx";
import "./inbox.css";

export function PipelinePage({ dataset }: { dataset: string }): ReactNode {
  const pipeline = useRead("GET /api/pipeline", { dataset });
  const standing = pipeline.data?.standing;
  const actions = standing && <SpendMeter spend={standing.spend} />;
  return (
    <Page title={dataset} subtitle={standing && <Subtitle standing={standing} />} actions={actions}>
      <PipelineNotices />
      <Loaded read={pipeline}>
        {(overview) => (
          <>
            <Stages standing={overview.standing} />
            <StandingNotices standing={overview.standing} />
            <ToDos toDos={overview.errands} />
            <Card title="Environments" flush>
              <WorkStatus standing={overview.standing} />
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
