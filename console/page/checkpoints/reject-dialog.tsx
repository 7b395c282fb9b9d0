import type { ReactNode } from "react";
import type { Checkpoint } from "../../../schemas/statement.ts";
import { call } from "../api.ts";
import { Button, Dialog, Field, useDraft } from "../components/index.ts";
import type { Held } from "./use-held.ts";

interface Props {
  held: Held;
  checkpoint: Checkpoint;
  environment?: string;
  signer: string;
  onClose: () => void;
}

export function RejectDialog({ held, checkpoint, environment, signer, onClose }: Props): ReactNode {
  const { dataset, hash, signedBy } = held.shown;
  const [reason, setReason, discard] = useDraft(
    `reject:${dataset}:${checkpoint}:${environment ?? ""}`,
  );
  function reject(): void {
    const request = { dataset, expect: hash, checkpoint, environment, reason };
    held.send(() => call("POST /api/reject", request).then(discard));
    onClose();
  }
  return (
    <Dialog
      title={`Reject ${environment ?? `the ${checkpoint}`}`}
      onClose={onClose}
      actions={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button kind="danger" disabled={reason.trim() === ""} onClick={reject}>
            Sign the rejection
          </Button>
        </>
      }
    >
      <p>
        The reason goes on the record, signed as {signer}.
        {signedBy.length > 0 && ` This withdraws the approval of ${signedBy.join(", ")}.`}
      </p>
      <Field label="Reason">
        <textarea rows={4} value={reason} onChange={({ target }) => setReason(target.value)} />
      </Field>
    </Dialog>
  );
}
