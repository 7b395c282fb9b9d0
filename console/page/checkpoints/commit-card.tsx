import type { ReactNode } from "react";
import { fileSize, plural } from "../../../core/base/values.ts";
import type { PublicationPreview } from "../../../schemas/publication.ts";
import { Badge, Card, visible } from "../components/index.ts";
import { Facts } from "./facts.tsx";
import { Paged } from "./paged.tsx";

interface Props {
  preview: PublicationPreview;
  isSigned: boolean;
}

export function CommitCard({ preview, isSigned }: Props): ReactNode {
  const { files, bytes, removed, external, tag, branch, remote } = preview;
  const outside = `${plural(external.files, "file")} of external evidence (${fileSize(external.bytes)})`;
  const commit = `The pin and ${plural(files.length, "file")} (${fileSize(bytes)})`;
  return (
    <Card title={isSigned ? "Where it goes" : "What it will commit"} flush>
      <div className="card-body">
        <Facts
          rows={[
            ["commit", (!isSigned || files.length > 0) && commit],
            ["branch", <code>{branch}</code>],
            ["tag", <code>{tag}</code>],
            ["remote", remote ?? "There is none, so nothing is pushed"],
            ["left out of git", external.files > 0 && outside],
          ]}
        />
      </div>
      <Paged items={removed}>
        {(path) => (
          <div className="row">
            <Badge tone="bad">Removed</Badge> <code>{visible(path)}</code>
          </div>
        )}
      </Paged>
      <Paged items={files.toSorted((left, right) => right.bytes - left.bytes)}>
        {(file) => (
          <div className="checkpoint-file">
            <code>{visible(file.path)}</code>
            <small className="faint nowrap">{fileSize(file.bytes)}</small>
          </div>
        )}
      </Paged>
    </Card>
  );
}
