import type { ReactNode } from "react";
import { gateName } from "../../../core/dataset/wording.ts";
import type { CertificateView } from "../../../schemas/console/checkpoints.ts";
import { Badge, PlainText, Prose } from "../components/index.ts";

type Props = CertificateView["waivers"][number] & { environment?: string };

export function SignedWaiver({ gate, environment, signer, detail, reason }: Props): ReactNode {
  return (
    <>
      <div className="row">
        <Badge tone="warn">Waived</Badge>
        <h3>
          {gateName(gate)}
          {environment && ` in ${environment}`}
        </h3>
        <small className="faint">by {signer}</small>
      </div>
      <Prose text={detail} className="faint" />
      <PlainText text={reason} />
    </>
  );
}
