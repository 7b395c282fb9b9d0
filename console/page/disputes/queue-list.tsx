import type { ReactNode } from "react";
import type { DisputeQueue, QueuedDispute } from "../../../schemas/console/disputes.ts";
import { Badge, Icon, links, Pager, useDraft, useFilters, visible } from "../components/index.ts";
import { draftName } from "./draft.ts";
import { EmptyQueue } from "./empty-queue.tsx";
import { keepInView } from "./keep-in-view.ts";
import { ORDERS, orderOf, PAGE_SIZE, type Queue } from "./use-queue.ts";
import type { Attempt, Signing } from "./use-signing.ts";
import { When } from "./when.tsx";
import { ACTIONS_DONE, spelled } from "./words.ts";

interface Props {
  dataset: string;
  page: DisputeQueue;
  queue: Queue;
  signing: Signing;
}

export function QueueList({ dataset, page, queue, signing }: Props): ReactNode {
  const [filters] = useFilters();
  const outdated = page.environments.filter(({ audit }) => audit === "outdated");
  return (
    <nav className="queue" aria-label={`Disputes, ${ORDERS[orderOf(filters)].toLowerCase()}`}>
      {outdated.length > 0 && (
        <small className="queue-caveat">
          {outdated.map(({ name }) => name).join(", ")} changed since the audit, so this may be out
          of date.
        </small>
      )}
      {page.total === 0 && <EmptyQueue dataset={dataset} queue={page} />}
      <ol>
        {page.items.map((item) => (
          <li key={item.case} ref={item.case === queue.selected ? keepInView : undefined}>
            <a
              href={links.disputes(dataset, { ...filters, case: item.case })}
              aria-current={item.case === queue.selected}
              title={item.reason}
            >
              <strong className="truncate">{visible(item.case)}</strong>
              <Mark dataset={dataset} item={item} attempt={signing.attemptOn(item.case)} />
              <small className="faint truncate">
                {[
                  item.kind ? spelled(item.kind) : "Not disputed",
                  page.environments.length > 1 && item.environment,
                  item.council && `council ${item.council}`,
                ]
                  .filter(Boolean)
                  .join(" · ")}
              </small>
              {item.last && <LastSigned last={item.last} />}
            </a>
          </li>
        ))}
      </ol>
      <Pager total={page.total} offset={queue.offset} limit={PAGE_SIZE} onChange={queue.turnTo} />
    </nav>
  );
}

function LastSigned({ last }: { last: NonNullable<QueuedDispute["last"]> }): ReactNode {
  const person = visible(last.decidedBy ?? last.signer);
  return (
    <>
      <small>
        {ACTIONS_DONE[last.action]} by{" "}
        <span className="queue-person truncate" title={person}>
          {person}
        </span>
      </small>
      <small className="faint">
        <When time={last.signedAt} />
      </small>
    </>
  );
}

interface MarkProps {
  dataset: string;
  item: QueuedDispute;
  attempt?: Attempt;
}

function Mark({ dataset, item, attempt }: MarkProps): ReactNode {
  const [draft] = useDraft(draftName({ dataset, case: item.case }));
  if (attempt?.state === "pending")
    return <span className="spinner" role="img" aria-label="Being signed" />;
  const isRefused = attempt?.state === "refused";
  if (draft && !isRefused) return <Badge tone="accent">Draft</Badge>;
  if (!isRefused && item.state !== "resolved") {
    const isRanked = item.kind !== undefined && item.kind !== "spot-check";
    return <span className="queue-score">{isRanked && item.score.toFixed(2)}</span>;
  }
  const [label, tone] = isRefused ? ["Not signed", "is-bad"] : ["Resolved", "is-good"];
  return (
    <span className={tone} role="img" aria-label={label}>
      <Icon name={isRefused ? "warning" : "seal"} />
    </span>
  );
}
