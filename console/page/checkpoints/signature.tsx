import { useState, type ReactNode } from "react";
import type { Signing } from "../../../schemas/console/checkpoints.ts";
import type { Failure } from "../../../schemas/error.ts";
import type { Checkpoint } from "../../../schemas/statement.ts";
import {
  Advice,
  Badge,
  Button,
  Card,
  FailureNotice,
  Hash,
  links,
  Notice,
  Prose,
  useSession,
} from "../components/index.ts";
import { RejectDialog } from "./reject-dialog.tsx";
import type { Held } from "./use-held.ts";

const WORDS: Record<Checkpoint, { subject: string; verb: string; passed: string }> = {
  plan: { subject: "plan", verb: "Approve the plan", passed: "Approved" },
  certify: { subject: "environment", verb: "Certify", passed: "Certified" },
  push: { subject: "dataset", verb: "Pin and push", passed: "Pinned" },
};

interface Props {
  held: Held;
  checkpoint: Checkpoint;
  environment?: string;
  verb?: string;
  /** What the person must still give before signing. */
  lacks?: string;
  sign: (signing: Signing) => Promise<unknown>;
  children?: ReactNode;
}

export function Signature(props: Props): ReactNode {
  const { held, checkpoint, environment, verb, lacks, sign, children } = props;
  const { dataset, hash, claims, subject, signedBy, isSigned, isPassed, blocked, canReject } =
    held.shown;
  const { signer, roles } = useSession();
  const [isRejecting, setIsRejecting] = useState(false);
  const words = WORDS[checkpoint];
  const leads = !isPassed && (isSigned || blocked !== null);
  const mayAct = held.isCurrent && !held.isSending && roles.includes("maintainer");
  return (
    <div className={leads ? "checkpoint-signature leads" : "checkpoint-signature"}>
      <Card
        title="Signature"
        actions={
          isPassed && (
            <Badge tone="good" icon="seal">
              {words.passed}
            </Badge>
          )
        }
      >
        <div className="stack">
          <div className="stack tight">
            <small className="faint">The {words.subject}’s hash</small>
            <Hash value={subject} full />
          </div>
          {signedBy.length > 0 && <p>Signed by {signedBy.join(", ")}</p>}
          {!isPassed && blocked && (
            <Notice title={isSigned ? "It cannot be pushed yet" : "It cannot be signed yet"}>
              <Prose text={blocked.message} />
              <Advice failure={blocked} />
            </Notice>
          )}
          {!isPassed && children}
          {held.refusal && <Refusal failure={held.refusal} />}
          <div className="row">
            {isPassed ? (
              <Onward {...{ dataset, checkpoint }} />
            ) : (
              <Button
                kind="primary"
                busy={held.isSending}
                disabled={!mayAct || claims === null || lacks !== undefined}
                onClick={() => claims && held.send(() => sign({ dataset, expect: hash, claims }))}
              >
                {verb ?? words.verb}
              </Button>
            )}
            {canReject && (
              <Button kind="danger" disabled={!mayAct} onClick={() => setIsRejecting(true)}>
                Reject…
              </Button>
            )}
          </div>
          {!isPassed && claims !== null && <Terms {...{ held, lacks }} />}
        </div>
      </Card>
      {isRejecting && signer && (
        <RejectDialog
          {...{ held, checkpoint, environment, signer }}
          onClose={() => setIsRejecting(false)}
        />
      )}
    </div>
  );
}

/** The server words a wrong hash for someone who typed it. */
function Refusal({ failure }: { failure: Failure }): ReactNode {
  if (failure.code !== "unexpected-hash") return <FailureNotice failure={failure} />;
  return (
    <Notice tone="bad" title="Nothing was signed">
      The files are no longer those that this page shows.
    </Notice>
  );
}

function Terms({ held, lacks }: Pick<Props, "held" | "lacks">): ReactNode {
  const { signer, roles, cannotSign } = useSession();
  if (cannotSign) return <FailureNotice title="You cannot sign" failure={cannotSign} />;
  if (!roles.includes("maintainer")) return <small>Only a maintainer can sign here.</small>;
  if (held.newer) return <small>This is out of date. Show the new state, and read that.</small>;
  return <small className="faint">{lacks ? `It needs ${lacks}.` : `As ${signer ?? ""}`}</small>;
}

function Onward({ dataset, checkpoint }: { dataset: string; checkpoint: Checkpoint }): ReactNode {
  const ways: Record<Checkpoint, [string, string]> = {
    plan: ["Follow the work", links.pipeline(dataset)],
    certify: ["Next checkpoint", links.checkpoint(dataset)],
    push: ["See the results", links.results(dataset)],
  };
  const [label, href] = ways[checkpoint];
  return (
    <a className="button primary" href={href}>
      {label}
    </a>
  );
}
