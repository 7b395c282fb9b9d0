import { useEffect, type ReactNode } from "react";
import { useRead } from "../api.ts";
import { go, links, Loaded, Loading, Page } from "../components/index.ts";
import { stepsOf } from "./steps.tsx";

/** Goes to the first checkpoint that is not passed, or else to the pin. */
export function WaitingPage({ dataset }: { dataset: string }): ReactNode {
  const read = useRead("GET /api/pipeline", { dataset });
  const standing = read.isFetchedAfterMount && read.isSuccess ? read.data.standing : undefined;
  useEffect(() => {
    if (!standing) return;
    const waiting = stepsOf(standing).find(({ isPassed }) => !isPassed);
    go(waiting?.href ?? links.push(dataset), { replace: true });
  }, [dataset, standing]);
  return (
    <Page title="Checkpoints" subtitle={dataset}>
      <Loaded read={read}>{() => !read.isError && <Loading />}</Loaded>
    </Page>
  );
}
