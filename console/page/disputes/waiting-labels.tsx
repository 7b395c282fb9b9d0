import type { ReactNode } from "react";
import { unique } from "../../../core/base/values.ts";
import { useRead } from "../api.ts";
import { links, visible } from "../components/index.ts";
import { counted } from "./words.ts";

/** An event with no label raises no dispute, so nothing else would lead to its case. */
export function WaitingLabels({ dataset }: { dataset: string }): ReactNode {
  const { data } = useRead("GET /api/disputes/events", { dataset });
  if (!data?.total) return null;
  return (
    <div className="stack tight waiting-labels">
      <p>{counted(data.total, "event waits", "events wait")} for a label.</p>
      {unique(data.events.flatMap(({ cases }) => cases.slice(0, 1))).map((id) => (
        <a key={id} href={links.disputes(dataset, { case: id })}>
          Label those of {visible(id)}
        </a>
      ))}
    </div>
  );
}
