import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import type { OutputOf } from "../../../schemas/console/routes.ts";
import type { Failure } from "../../../schemas/error.ts";
import { call, type ApiError } from "../api.ts";

const ROUTE = "GET /api/revision";
const POLL_MILLISECONDS = 1000;

/** Reads every view again when the workspace changes. Gives the reason while it cannot. */
export function useLiveReading(): Failure | undefined {
  const client = useQueryClient();
  const { data, error, dataUpdatedAt } = useQuery<OutputOf<typeof ROUTE>, ApiError>({
    queryKey: [ROUTE, {}],
    queryFn: () => call(ROUTE, {}),
    refetchInterval: POLL_MILLISECONDS,
  });
  const shown = useRef<string>(undefined);
  useEffect(() => {
    if (!data) return;
    shown.current ??= data.revision;
    // A read that is under way may be of the old files, so the next poll asks again.
    if (shown.current === data.revision || client.isFetching() > 0) return;
    shown.current = data.revision;
    void client.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== ROUTE });
  }, [client, data, dataUpdatedAt]);
  return error?.failure;
}
