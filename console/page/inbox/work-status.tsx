import type { ReactNode } from "react";
import { useRead } from "../api.ts";
import { FailureNotice, Notice, Prose, visible } from "../components/index.ts";
import { useWork } from "./use-work.ts";

export function WorkStatus({ dataset }: { dataset: string }): ReactNode {
  const { isRunning, progress, failure } = useWork(dataset);
  if (isRunning) {
    return (
      <div className="work-status running">
        <span className="spinner" />
        {visible(progress ?? "Working…")}
      </div>
    );
  }
  return (
    failure && (
      <div className="work-status">
        <FailureNotice title="The pipeline stopped" failure={failure} />
      </div>
    )
  );
}

/** What the pipeline has said since the console started, such as why Temporal is not up. */
export function PipelineNotices(): ReactNode {
  const notices = useRead("GET /api/revision", {}).data?.activity.notices ?? [];
  const [newest, ...earlier] = [...notices].reverse();
  if (newest === undefined) return null;
  return (
    <Notice>
      <Prose text={newest} />
      {earlier.length > 0 && (
        <details>
          <summary className="faint">Earlier notices</summary>
          {earlier.map((notice) => (
            <Prose key={notice} text={notice} />
          ))}
        </details>
      )}
    </Notice>
  );
}
