import type { ReactNode } from "react";
import { Badge, Button, FailureNotice, links, Notice, visible } from "../components/index.ts";
import type { Filters } from "../hooks/use-filters.ts";
import { useSigning, type Attempt, type Where } from "./use-signing.ts";
import { counted } from "./words.ts";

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
  return attempts.map((attempt) => {
    if (attempt.state !== "refused") return null;
    const { dataset, case: id } = attempt.decided;
    return (
      <FailureNotice
        key={`${dataset}/${id}`}
        title={`${visible(id)} was not signed. Your draft is kept.`}
        failure={attempt.failure}
        actions={<BackOrDismiss where={attempt.decided} filters={filters} />}
      />
    );
  });
}

/** A tab that is closed signs nothing more, so the next one says what it left. */
export function LeftUnsigned({ cases }: { cases: Where[] }): ReactNode {
  const [first, ...others] = cases;
  if (!first) return null;
  const more = others.length > 0 ? ` and ${counted(others.length, "more case")}` : "";
  return (
    <Notice
      tone="warn"
      title={`Another tab did not finish signing ${visible(first.case)}${more}`}
      actions={<BackOrDismiss where={first} />}
    >
      If that tab is closed, check each case and sign again. Your drafts are kept.
    </Notice>
  );
}

function BackOrDismiss({ where, filters }: { where: Where; filters?: Filters }): ReactNode {
  const { forget } = useSigning();
  return (
    <>
      <a className="button" href={links.disputes(where.dataset, { ...filters, case: where.case })}>
        Go back to it
      </a>
      <Button kind="quiet" onClick={() => forget(where)}>
        Dismiss
      </Button>
    </>
  );
}
