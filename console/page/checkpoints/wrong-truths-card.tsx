import type { ReactNode } from "react";
import { describeCertified } from "../../../core/dataset/wording.ts";
import type { CertificateView } from "../../../schemas/console/checkpoints.ts";
import { Card, links } from "../components/index.ts";

export function WrongTruthsCard({ view }: { view: CertificateView }): ReactNode {
  const { dataset, environment, audit, isPassed } = view;
  const draw = !isPassed && (
    <a href={links.disputes(dataset, { environment, draw: "new" })}>Draw a spot check</a>
  );
  return (
    audit && (
      <Card title="How right the truth is" actions={draw}>
        {describeCertified(audit.wrongTruths).map((sentence) => (
          <p key={sentence}>{sentence}</p>
        ))}
      </Card>
    )
  );
}
