import type { ReactNode } from "react";
import type { Standing } from "../../../schemas/standing.ts";
import { useChange, useRead } from "../api.ts";
import { FailureNotice, Notice, Prose, useSession, visible } from "../components/index.ts";
import { CancelButton } from "./cancel-button.tsx";
import { useWork } from "./use-work.ts";

export function WorkStatus({ standing }: { standing: Standing }): ReactNode {
  const { isRunning, failure } = useWork(standing.dataset);
  if (isRunning) return <Running standing={standing} />;
  return (
    failure && (
      <div className="work-status">
        <FailureNotice title="The pipeline stopped" failure={failure} />
      </div>
    )
  );
}

function Running({ standing: { dataset, awaitsPush } }: { standing: Standing }): ReactNode {
  const { isElsewhere, progress } = useWork(dataset);
  const { roles } = useSession();
  const cancel = useChange("POST /api/cancel");
  const mayCancel = !awaitsPush && (!isElsewhere || roles.includes("maintainer"));
  return (
    <div className="work-status running stack tight">
      <div className="row">
        <span className="spinner" />
        <span className="work-progress">
          {visible(progress ?? (awaitsPush ? "Pushing…" : "Working…"))}
        </span>
        {isElsewhere && <span className="faint">Started outside this console</span>}
        {mayCancel && (
          <div className="push">
            <CancelButton
              {...{ dataset, isElsewhere }}
              busy={cancel.isPending}
              onConfirm={() => cancel.mutate({ dataset })}
            />
          </div>
        )}
      </div>
      {cancel.error && <FailureNotice title="Not cancelled" failure={cancel.error.failure} />}
    </div>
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
