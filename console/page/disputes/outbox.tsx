import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useEffect, type ReactNode } from "react";
import type { Decided } from "../../../schemas/console/disputes.ts";
import { call, isRefusal } from "../api.ts";
import { links, useDraft, useSession } from "../components/index.ts";
import { usePath } from "../hooks/use-address.ts";
import { draftName } from "./draft.ts";
import { LeftUnsigned, Refusals } from "./signing-status.tsx";
import { useLeftUnsigned, useSigning, type Attempt, type Where } from "./use-signing.ts";
import { counted } from "./words.ts";

const RETRY_MILLISECONDS = 2000;

/** Signs in the background and in order, on any page, so that nobody waits for a regrading. */
export function Outbox(): ReactNode {
  const { attempts, update } = useSigning();
  const [path] = usePath();
  const next = attempts.find((attempt) => attempt.state === "pending");
  // A dataset's queue shows its own.
  const isElsewhere = ({ dataset }: Where): boolean => links.disputes(dataset) !== `#${path}`;
  const refused = attempts.filter(
    ({ decided, state }) => state === "refused" && isElsewhere(decided),
  );
  const left = useLeftUnsigned().filter(isElsewhere);
  return (
    <>
      {next && <Sender key={draftName(next.decided)} attempt={next} onChange={update} />}
      {refused.length + left.length > 0 && (
        <div className="outbox stack tight">
          <LeftUnsigned cases={left} />
          <Refusals attempts={refused} />
        </div>
      )}
    </>
  );
}

interface Props {
  attempt: Extract<Attempt, { state: "pending" }>;
  onChange: (attempt: Attempt) => void;
}

function Sender({ attempt: { decided, wasSent = false }, onChange }: Props): null {
  const client = useQueryClient();
  const { signer } = useSession();
  const [, , discardDraft] = useDraft(draftName(decided));
  const { mutate } = useMutation({
    mutationFn: (sending: { count: number }) => send(decided, signer, sending.count++ > 0),
    // With no answer it may or may not be signed, so it stays in the outbox until there is one.
    retry: true,
    retryDelay: RETRY_MILLISECONDS,
    async onSuccess(outcome) {
      void client.invalidateQueries();
      const queryKey = ["GET /api/disputes/case", { dataset: decided.dataset, case: decided.case }];
      await client.refetchQueries({ queryKey, type: "active" }, { cancelRefetch: false });
      if (outcome.state === "signed") discardDraft();
      onChange(outcome);
    },
  });
  // Once, since each attempt has a sender of its own.
  useEffect(() => {
    onChange({ decided, state: "pending", wasSent: true });
    mutate({ count: Number(wasSent) });
    const warn = (event: Event): void => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, []);
  return null;
}

/** A repeat cannot sign twice: the server holds it to the case as it was seen. */
async function send(decided: Decided, signer: string | null, isRepeat: boolean): Promise<Attempt> {
  try {
    const { resolutions, flips, untested } = await call("POST /api/disputes/resolve", decided);
    const flipped = untested ? "flips unknown" : counted(flips.length, "flip");
    const remark =
      resolutions.length === 0
        ? `${decided.case} was already resolved so`
        : `Signed ${decided.case} · ${flipped}`;
    return { decided, state: "signed", remark };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    if (isRepeat && error.failure.code === "changed" && (await isLastSigned(decided, signer)))
      return { decided, state: "signed", remark: `Signed ${decided.case}` };
    return { decided, state: "refused", failure: error.failure };
  }
}

/** Whether what overtook a repeat was its own first sending. */
async function isLastSigned(decided: Decided, signer: string | null): Promise<boolean> {
  const where = { dataset: decided.dataset, case: decided.case };
  const review = await call("GET /api/disputes/case", where).catch((error: unknown) => {
    if (!isRefusal(error)) throw error;
  });
  const last = review?.history.at(-1);
  return (
    last?.signer === signer &&
    last.reason === decided.reason &&
    (last.council ? "accept-edit" : last.action) === decided.action &&
    !decided.seen.statements.includes(last.statement)
  );
}
