import type { ReactNode } from "react";
import type { CaseReview, ReviewedResolution } from "../../../schemas/dispute.ts";
import type { Evidence } from "../../../schemas/statement.ts";
import { Badge, PlainText, visible } from "../components/index.ts";
import { ResultTable } from "./result-table.tsx";
import { WasAndNow } from "./revision.tsx";
import { Section } from "./section.tsx";
import { Fields } from "./truth.tsx";
import { When } from "./when.tsx";
import { counted, describeAct } from "./words.ts";

export function Resolutions({ history }: Pick<CaseReview, "history">): ReactNode {
  return (
    <Section title="Resolutions" note="Newest first">
      {history.toReversed().map((resolution, index) => (
        <Signed key={index} resolution={resolution} />
      ))}
    </Section>
  );
}

function Signed({ resolution }: { resolution: ReviewedResolution }): ReactNode {
  const { action, revision, signer, signedAt, decidedBy, holds, isUndone } = resolution;
  const { reason, tag, description, attack } = resolution;
  const standing = isUndone ? "Undone" : holds ? "Holds" : "Edited since";
  return (
    <div className="opinion">
      <div className="row">
        <strong>{visible(describeAct(resolution))}</strong>
        <span className="row push">
          {resolution.council && <Badge>Council’s edit</Badge>}
          {action !== "undo" && <Badge tone={holds ? "good" : "neutral"}>{standing}</Badge>}
        </span>
      </div>
      <small className="faint">
        {decidedBy ? `Decided by ${visible(decidedBy)}, and signed` : "Signed"} by {signer} on{" "}
        <When time={signedAt} />
      </small>
      <PlainText text={reason} />
      {revision && <WasAndNow revision={revision} />}
      {action === "revise" && !revision && (
        <p className="faint">Its criteria quote evidence that is withheld from this clone.</p>
      )}
      <Fields of={{ cause: tag, description, attack }} />
      {resolution.evidence.map((cited, place) => (
        <Cited key={place} cited={cited} />
      ))}
    </div>
  );
}

function Cited({ cited }: { cited: Evidence }): ReactNode {
  switch (cited.kind) {
    case "url":
      return /^https?:\/\//i.test(cited.url) ? (
        <a href={cited.url} target="_blank" rel="noreferrer">
          {visible(cited.url)}
        </a>
      ) : (
        <PlainText text={cited.url} />
      );
    case "file":
      return <code>{visible(cited.path)}</code>;
    case "quote":
      return <PlainText text={`“${cited.quote}” from the task`} />;
    case "query":
      return (
        <details>
          <summary>A query, with {counted(cited.result.rows.length, "row")}</summary>
          <div className="stack tight">
            <PlainText code text={cited.query} />
            <ResultTable result={cited.result} />
          </div>
        </details>
      );
  }
}
