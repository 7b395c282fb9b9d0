import type { ReactNode } from "react";
import { Badge, Button, FailureNotice, links, visible } from "../components/index.ts";
import type { Filters } from "../hooks/use-filters.ts";
import { useSigning, type Attempt } from "./use-signing.ts";

export function SigningStatus({ attempts }: { attempts: Attempt[] }): ReactNode {
  const [sending, ...waiting] = attempts.filter(({ state }) => state === "pending");
  const last = attempts.at(-1);
  return (
    <div className="row faint signing-status" role="status">
      {sending ? (
        <>
          <span className="spinner" /> Signing {visible(sending.decided.case)}
          {waiting.length > 0 && ` and ${waiting.length} more`}…
        </>
      ) : (
        last?.state === "signed" && (
          <Badge tone="good" icon="seal">
            {visible(last.remark)}
          </Badge>
        )
      )}
    </div>
  );
}

interface Props {
  attempts: Attempt[];
  /** Those of the queue to go back to. */
  filters?: Filters;
}

/** A refusal arrives after the person has moved on, so it stays until they deal with it. */
export function Refusals({ attempts, filters }: Props): ReactNode {
  const { forget } = useSigning();
  return attempts.map((attempt) => {
    if (attempt.state !== "refused") return null;
    const { dataset, case: id } = attempt.decided;
    return (
      <FailureNotice
        key={`${dataset}/${id}`}
        title={`${visible(id)} was not signed. Your draft is kept.`}
        failure={attempt.failure}
        actions={
          <>
            <a className="button" href={links.disputes(dataset, { ...filters, case: id })}>
              Go back to it
            </a>
            <Button kind="quiet" onClick={() => forget(attempt.decided)}>
              Dismiss
            </Button>
          </>
        }
      />
    );
  });
}
