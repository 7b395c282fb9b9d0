import type { ReactNode } from "react";
import { plural } from "../../../core/base/values.ts";
import type { PushView } from "../../../schemas/console/checkpoints.ts";
import type { Destination } from "../../../schemas/standing.ts";
import { useRead } from "../api.ts";
import { Badge, Card, FailureNotice, Hash, links, useFilters } from "../components/index.ts";
import { ChangeList } from "./change-list.tsx";
import { CheckpointFrame } from "./checkpoint-frame.tsx";
import { CommitCard } from "./commit-card.tsx";
import { Paged } from "./paged.tsx";
import { PushSignature } from "./push-signature.tsx";
import { SecretsCard } from "./secrets-card.tsx";
import { SignedWaiver } from "./signed-waiver.tsx";

export function PushPage({ dataset }: { dataset: string }): ReactNode {
  const [{ branch, remote }] = useFilters();
  const destination = { branch, remote };
  return <Push key={JSON.stringify(destination)} {...{ dataset, destination }} />;
}

function Push({ dataset, destination }: { dataset: string; destination: Destination }): ReactNode {
  return (
    <CheckpointFrame
      title="The pin"
      dataset={dataset}
      read={useRead("GET /api/checkpoint/push", { dataset, ...destination })}
      signature={(held) => <PushSignature {...{ held, destination }} />}
    >
      {(view) => (
        <>
          {view.failure && (
            <FailureNotice
              title="The pin is signed, but it is not published"
              failure={view.failure}
            />
          )}
          <SecretsCard secrets={view.secrets} />
          <Waivers view={view} />
          <Certificates view={view} />
          {view.changes && (
            <Card title="Since its last pin" flush>
              <ChangeList changes={view.changes} since="pin" />
            </Card>
          )}
          {view.preview && <CommitCard preview={view.preview} isSigned={view.isSigned} />}
        </>
      )}
    </CheckpointFrame>
  );
}

function Waivers({ view: { waivers } }: { view: PushView }): ReactNode {
  if (waivers.length === 0) return null;
  return (
    <Card title="Waivers that the pin rests on" flush>
      <ul className="checkpoint-list">
        {waivers.map((waiver, at) => (
          <li key={at}>
            <SignedWaiver {...waiver} />
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Certificates({ view: { dataset, environments, judge } }: { view: PushView }): ReactNode {
  const judged = judge && (
    <>
      <small className="faint">Judged by {judge.name}</small> <Hash value={judge.pin} />
    </>
  );
  return (
    <Card title="Environments" actions={judged} flush>
      <Paged items={environments}>
        {({ name, hash, certifiedBy, openDisputes }) => (
          <div className="row">
            <a href={links.certificate(dataset, name)}>{name}</a>
            <span className="faint">
              {certifiedBy.length > 0 ? `signed by ${certifiedBy.join(", ")}` : "not certified"}
            </span>
            {openDisputes > 0 && <Badge tone="warn">{plural(openDisputes, "open dispute")}</Badge>}
            <span className="push">
              <Hash value={hash} />
            </span>
          </div>
        )}
      </Paged>
    </Card>
  );
}
