import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { ApiError } from "../api.ts";
import { Button } from "./button.tsx";
import { FailureNotice } from "./notice.tsx";

interface Props<Data> {
  read: UseQueryResult<Data, ApiError>;
  children: (data: Data) => ReactNode;
}

/** When reading again fails, what was read before stays on the screen, below the failure. */
export function Loaded<Data>({ read, children }: Props<Data>): ReactNode {
  const retry = <Button onClick={() => void read.refetch()}>Try again</Button>;
  return (
    <>
      {read.error && <FailureNotice failure={read.error.failure} actions={retry} />}
      {read.data === undefined ? !read.error && <Loading /> : children(read.data)}
    </>
  );
}

export function Loading(): ReactNode {
  return (
    <div className="loading" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}
