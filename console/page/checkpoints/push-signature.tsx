import type { ReactNode } from "react";
import type { PushView, Signing } from "../../../schemas/console/checkpoints.ts";
import type { Destination } from "../../../schemas/standing.ts";
import { call } from "../api.ts";
import { useSession } from "../components/index.ts";
import { DestinationForm } from "./destination-form.tsx";
import { Signature } from "./signature.tsx";
import type { Held } from "./use-held.ts";
import { useWaiver, WaiverFields } from "./waiver.tsx";

interface Props {
  held: Held<PushView>;
  destination: Destination;
}

export function PushSignature({ held, destination }: Props): ReactNode {
  const { dataset, preview, secrets, claims, isSigned, failure, blocked } = held.shown;
  const { roles } = useSession();
  const isStopped = !isSigned && secrets.isGated && secrets.findings.length > 0;
  const waiver = useWaiver(`waive-push:${dataset}`, claims, isStopped ? ["secrets" as const] : []);

  async function push(signing: Signing): Promise<void> {
    await call("POST /api/approve-push", { ...signing, ...destination, ...waiver.request });
    waiver.discard();
  }
  const action = preview?.remote === null ? "commit" : "push";
  const [first, again] = [waiver.request ? "Waive, pin" : "Pin", failure ? "Retry" : "Finish"];
  // The page shows a failure that is on record above all else.
  const refusal = held.refusal?.message === failure?.message ? undefined : held.refusal;
  return (
    <Signature
      held={{ ...held, refusal }}
      checkpoint="push"
      verb={isSigned ? `${again} the ${action}` : `${first} and ${action}`}
      lacks={waiver.lacks}
      sign={push}
    >
      {roles.includes("maintainer") && (
        <>
          {blocked?.code !== "out-of-order" && <DestinationForm destination={destination} />}
          <WaiverFields waiver={waiver} record="pin" />
        </>
      )}
    </Signature>
  );
}
