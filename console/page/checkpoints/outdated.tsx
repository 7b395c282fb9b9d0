import type { ReactNode } from "react";
import type { CheckpointView } from "../../../schemas/console/checkpoints.ts";
import { useRead } from "../api.ts";
import { Button, Card, Loaded, Notice } from "../components/index.ts";
import { ChangeList } from "./change-list.tsx";
import type { Held } from "./use-held.ts";

export function Outdated({ held: { shown, newer, showNewer } }: { held: Held }): ReactNode {
  if (!newer) return null;
  const filesChanged = newer.hash !== shown.hash;
  const what = filesChanged ? "The files" : "The runs, records or settings";
  return (
    <>
      <Notice
        tone="bad"
        title={`${what} changed while this page was open`}
        actions={<Button onClick={showNewer}>Show the new state</Button>}
      >
        This page still shows what you were reading, which can no longer be signed.
      </Notice>
      {filesChanged && <ChangedSince shown={shown} />}
    </>
  );
}

function ChangedSince({ shown: { dataset, hash } }: { shown: CheckpointView }): ReactNode {
  const read = useRead("GET /api/checkpoint/changes", { dataset, since: hash });
  return (
    <Card title="Changed since you began to read" flush>
      <Loaded read={read}>{(changes) => <ChangeList changes={changes} since="reading" />}</Loaded>
    </Card>
  );
}
