import type { ReactNode } from "react";
import { gateName } from "../../../core/dataset/wording.ts";
import type { CertificateView } from "../../../schemas/console/checkpoints.ts";
import { useRead } from "../api.ts";
import { Badge, Card, links, PlainText, Prose, useFilters, visible } from "../components/index.ts";
import { AuditCards } from "./audit-cards.tsx";
import { CertificateSignature } from "./certificate-signature.tsx";
import { ChangeList } from "./change-list.tsx";
import { CheckpointFrame } from "./checkpoint-frame.tsx";
import { Paged } from "./paged.tsx";
import { SignedWaiver } from "./signed-waiver.tsx";
import { WaitingPage } from "./waiting-page.tsx";
import { WrongTruthsCard } from "./wrong-truths-card.tsx";

export function CertificatePage({ dataset }: { dataset: string }): ReactNode {
  const [{ environment }] = useFilters();
  if (environment === undefined) return <WaitingPage dataset={dataset} />;
  return <Certificate key={environment} {...{ dataset, environment }} />;
}

function Certificate(place: { dataset: string; environment: string }): ReactNode {
  return (
    <CheckpointFrame
      title={`The certificate of ${place.environment}`}
      dataset={place.dataset}
      read={useRead("GET /api/checkpoint/certificate", place)}
      signature={(held) => <CertificateSignature held={held} />}
    >
      {(view) => (
        <>
          <Gates view={view} />
          <WrongTruthsCard view={view} />
          <LooseChecks view={view} />
          <WaitingBriefs view={view} />
          <Card title="Since its last certificate" flush>
            <ChangeList changes={view.changes} since="certificate" />
          </Card>
          <AuditCards view={view} />
        </>
      )}
    </CheckpointFrame>
  );
}

function Gates({ view }: { view: CertificateView }): ReactNode {
  const { dataset, environment, unmetGates, waivers, audit } = view;
  if (unmetGates.length + waivers.length === 0)
    return audit && <Card title="Gates">Every gate of the plan is met.</Card>;
  return (
    <Card title="Gates" flush>
      <Paged items={unmetGates}>
        {({ gate, detail }) => (
          <>
            <div className="row">
              <Badge tone="bad">Unmet</Badge>
              <h3>{gateName(gate)}</h3>
              {gate === "disputes" && (
                <a className="push" href={links.disputes(dataset, { environment })}>
                  Resolve them
                </a>
              )}
            </div>
            <Prose text={detail} />
          </>
        )}
      </Paged>
      <Paged items={waivers}>{(waiver) => <SignedWaiver {...waiver} />}</Paged>
    </Card>
  );
}

function LooseChecks({ view: { dataset, warnings } }: { view: CertificateView }): ReactNode {
  if (warnings.length === 0) return null;
  return (
    <Card title="Loose checks: wrong replies pass, so scores may be too high" flush>
      <Prose
        className="card-body faint"
        text={`\`groundseal sanity ${dataset}\` says how to mend them.`}
      />
      <Paged items={warnings}>
        {({ check, case: caseId, reason }) => (
          <>
            <div className="row">
              <Badge tone="warn">Warning</Badge>
              <h3>{caseId === null ? check : `${visible(caseId)} (${check})`}</h3>
            </div>
            <Prose text={reason} />
          </>
        )}
      </Paged>
    </Card>
  );
}

function WaitingBriefs({ view: { waitingBriefs } }: { view: CertificateView }): ReactNode {
  if (waitingBriefs.length === 0) return null;
  return (
    <Card title="Not covered: briefs that wait for a person" flush>
      <Paged items={waitingBriefs}>
        {(brief) => (
          <>
            <h3>{visible(brief.case)}</h3>
            <PlainText text={brief.reason} />
          </>
        )}
      </Paged>
    </Card>
  );
}
