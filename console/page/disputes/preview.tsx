import { Fragment, type ReactNode } from "react";
import { groupBy, truncate, unique } from "../../../core/base/values.ts";
import { describeDrawnChanges } from "../../../core/dataset/wording.ts";
import type { Decided } from "../../../schemas/console/disputes.ts";
import type { Failure } from "../../../schemas/error.ts";
import type { ResolutionPreview } from "../../../schemas/resolving.ts";
import { useRead } from "../api.ts";
import { visible } from "../components/index.ts";
import { WasAndNow } from "./revision.tsx";
import { useSettled } from "./use-settled.ts";
import { counted, describeAct } from "./words.ts";

/** The grounds flip nothing, so the flips are shown before they are given. */
const ANY_GROUNDS = { reason: "A preview.", source: "https://example.com/" };

/** Only ever of this very decision. */
export function usePreview(decided?: Decided): { preview?: ResolutionPreview; failure?: Failure } {
  const sources = decided?.sources?.length ? decided.sources : [ANY_GROUNDS.source];
  const wanted = { ...decided, reason: ANY_GROUNDS.reason, sources } as Decided;
  const enabled = useSettled(wanted) && decided !== undefined;
  const { data, error } = useRead("POST /api/disputes/preview", wanted, { enabled });
  if (!enabled) return {};
  return error ? { failure: error.failure } : { preview: data };
}

/** What a signature costs always shows whole. Only the change in words may have to scroll. */
export function Preview({ preview }: { preview: ResolutionPreview }): ReactNode {
  if (preview.resolutions.length === 0)
    return <p className="faint">It is already resolved in this way.</p>;
  return (
    <>
      <Effects preview={preview} />
      <Change preview={preview} />
    </>
  );
}

function Effects({ preview }: { preview: ResolutionPreview }): ReactNode {
  const { flips, pending, awaitingLabels, untested, editsPlan, newAttacks, drawn } = preview;
  return (
    <div className="preview-effects" role="status">
      {flips.length === 0 && !untested && <strong>No result flips.</strong>}
      {untested !== undefined && (
        <strong>
          The flips of {counted(untested, "case")} are unknown, for lack of runs on this machine.
        </strong>
      )}
      {[...groupBy(flips, ({ from, to }) => `${from} → ${to}`)].map(([change, same]) => {
        const variants = unique(same.map(({ variant }) => variant)).join(", ");
        return (
          <div key={change} className="preview-flips">
            <strong className={same[0]?.to === "passed" ? "is-good" : "is-bad"}>
              {counted(same.length, "run")}: {change}
            </strong>
            <small className="faint truncate" title={variants}>
              {variants}
            </small>
          </div>
        );
      })}
      {pending > 0 && <p>{counted(pending, "run")} will wait for a judge, and may yet flip.</p>}
      {awaitingLabels > 0 && <p>{counted(awaitingLabels, "run")} will wait for labels.</p>}
      {editsPlan && <p>The plan will need approving again.</p>}
      {describeDrawnChanges(drawn).map((warning) => (
        <p key={warning} className="preview-warning">
          {visible(warning)}
        </p>
      ))}
      {newAttacks.map(({ name, known }) => (
        <p key={name} className="preview-warning">
          “{visible(name)}” is a new attack, which signing adds.
          {known.length > 0 &&
            ` The labels so far name ${visible(truncate(known.join(", "), 160))}.`}
        </p>
      ))}
    </div>
  );
}

function Change({ preview }: { preview: ResolutionPreview }): ReactNode {
  const { resolutions, undone, files, removed } = preview;
  return (
    <div className="preview-change" tabIndex={0} role="group" aria-label="The change">
      {(undone.length > 0 ? undone : resolutions).map((resolution, index) => (
        <Fragment key={index}>
          <p>
            {undone[index] && `Takes back what ${undone[index].signer} signed: `}
            {visible(describeAct(resolution))}.
            {undone[index]?.action === "add-class" && " The class stays in the plan."}
          </p>
          {resolution.revision && (
            <WasAndNow revision={resolution.revision} isReversed={undone.length > 0} />
          )}
        </Fragment>
      ))}
      {files.map((path) => (
        <small key={path} className="faint">
          {removed.includes(path) ? "Removes" : "Edits"} {path}
        </small>
      ))}
    </div>
  );
}
