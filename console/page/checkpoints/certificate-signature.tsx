import type { ReactNode } from "react";
import { unique } from "../../../core/base/values.ts";
import type { CertificateView, Signing } from "../../../schemas/console/checkpoints.ts";
import { call } from "../api.ts";
import { useSession } from "../components/index.ts";
import { Signature } from "./signature.tsx";
import type { Held } from "./use-held.ts";
import { useWaiver, WaiverFields } from "./waiver.tsx";

export function CertificateSignature({ held }: { held: Held<CertificateView> }): ReactNode {
  const { dataset, environment, unmetGates, claims, signedBy, signersNeeded } = held.shown;
  const { signer, roles } = useSession();
  const gates = unique(unmetGates.map(({ gate }) => gate));
  const waiver = useWaiver(`waive:${dataset}:${environment}`, claims, gates);
  const hasSigned = signer !== null && signedBy.includes(signer);

  async function certify(signing: Signing): Promise<void> {
    await call("POST /api/certify", { ...signing, environment, ...waiver.request });
    waiver.discard();
  }
  return (
    <Signature
      {...{ held, environment }}
      checkpoint="certify"
      verb={waiver.request && "Waive and certify"}
      lacks={hasSigned ? "another maintainer" : waiver.lacks}
      sign={certify}
    >
      {signersNeeded > 1 && (
        <p>
          It has {signedBy.length} of the {signersNeeded} signatures that the plan asks for.
        </p>
      )}
      {roles.includes("maintainer") && !hasSigned && (
        <WaiverFields waiver={waiver} record="certificate" />
      )}
    </Signature>
  );
}
