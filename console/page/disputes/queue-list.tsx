import type { ReactNode } from "react";
import type { DisputeQueue, QueuedDispute } from "../../../schemas/console/disputes.ts";
import { Icon, links, Pager, useFilters, visible } from "../components/index.ts";
import { EmptyQueue } from "./empty-queue.tsx";
import { keepInView } from "./keep-in-view.ts";
import { PAGE_SIZE, type Queue } from "./use-queue.ts";
import type { Attempt, Signing } from "./use-signing.ts";
import { spelled } from "./words.ts";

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
    <nav className="queue" aria-label="Disputes, most suspect first">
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
              <Mark item={item} attempt={signing.attempts.find((one) => one.case === item.case)} />
              <small className="faint truncate">
                {spelled(item.kind)}
                {page.environments.length > 1 && ` · ${item.environment}`}
                {item.council && ` · council ${item.council}`}
              </small>
            </a>
          </li>
        ))}
      </ol>
      <Pager total={page.total} offset={queue.offset} limit={PAGE_SIZE} onChange={queue.turnTo} />
    </nav>
  );
}

function Mark({ item, attempt }: { item: QueuedDispute; attempt?: Attempt }): ReactNode {
  if (attempt?.isPending) return <span className="spinner" role="img" aria-label="Being signed" />;
  if (!attempt?.failure && item.state !== "resolved")
    return <span className="queue-score">{item.score.toFixed(2)}</span>;
  const [label, tone] = attempt?.failure ? ["Not signed", "is-bad"] : ["Resolved", "is-good"];
  return (
    <span className={tone} role="img" aria-label={label}>
      <Icon name={attempt?.failure ? "warning" : "seal"} />
    </span>
  );
}
