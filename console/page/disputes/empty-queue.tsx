import type { ReactNode } from "react";
import type { DisputeQueue } from "../../../schemas/console/disputes.ts";
import { Empty, links, useFilters } from "../components/index.ts";
import { WaitingLabels } from "./waiting-labels.tsx";

export function EmptyQueue({
  dataset,
  queue,
}: {
  dataset: string;
  queue: DisputeQueue;
}): ReactNode {
  const [{ state = "open", environment, kind, search }] = useFilters();
  if (state === "open" && kind === "spot-check" && !environment && !search) {
    return (
      <Empty title="No drawn case waits" icon="seal">
        <a href={links.disputes(dataset)}>See the other disputes</a>
      </Empty>
    );
  }
  if (state !== "open" || environment || kind || search) {
    return (
      <Empty title="No dispute matches">
        <a href={links.disputes(dataset)}>Clear the filters</a>
      </Empty>
    );
  }
  const untested = queue.environments.filter(({ runs }) => runs === 0).map(({ name }) => name);
  return (
    <Empty
      title="No open disputes"
      icon={untested.length + queue.invalid.length > 0 ? "info" : "seal"}
    >
      {untested.length > 0 && <p>No audited run has tested {untested.join(", ")} yet.</p>}
      <a href={links.pipeline(dataset)}>See what comes next</a>
      <WaitingLabels dataset={dataset} />
    </Empty>
  );
}
