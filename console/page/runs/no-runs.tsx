import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { ApiError } from "../api.ts";
import { Card, Empty, links, Loaded } from "../components/index.ts";

export function NoRuns({ dataset }: { dataset: string }): ReactNode {
  return (
    <Card>
      <Empty title="No runs on this machine" icon="terminal">
        <p>
          Runs live in the store, which git does not carry, so a fresh clone has none. Make some in
          the <a href={links.pipeline(dataset)}>pipeline</a>, or bring them with{" "}
          <code>groundseal import runs</code>. Recorded{" "}
          <a href={links.disputes(dataset)}>disputes</a> can be read without them.
        </p>
      </Empty>
    </Card>
  );
}

interface Props<Data> {
  dataset: string;
  read: UseQueryResult<Data, ApiError>;
  children: (data: Data) => ReactNode;
}

/** Unlike `Loaded`, it keeps nothing after a refusal: old grades would vouch for files that changed. */
export function Graded<Data>({ dataset, read, children }: Props<Data>): ReactNode {
  if (read.error?.failure.code !== "out-of-order") {
    return <Loaded read={read}>{(data) => !read.error && children(data)}</Loaded>;
  }
  return (
    <Card>
      <Empty title="The plan is not approved" icon="seal">
        <p>
          Nothing is run or graded before it is. <a href={links.plan(dataset)}>Read the plan</a>.
        </p>
      </Empty>
    </Card>
  );
}
