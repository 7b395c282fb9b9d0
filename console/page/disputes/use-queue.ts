import { useQueryClient, type UseQueryResult } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import type { DisputeQueue, QueueFilters } from "../../../schemas/console/disputes.ts";
import { call, useRead, type ApiError } from "../api.ts";
import { useFilters } from "../components/index.ts";
import type { Filters } from "../hooks/use-filters.ts";

export const PAGE_SIZE = 50;
const PREFETCHED = 3;

export const ORDERS: Record<QueueFilters["order"], string> = {
  score: "Most suspect first",
  newest: "Newest first",
  oldest: "Oldest first",
};

/** What is settled is listed by time, unless the address asks for another order. */
export function orderOf({ order = "", state }: Filters): QueueFilters["order"] {
  if (Object.hasOwn(ORDERS, order)) return order as QueueFilters["order"];
  return state === "resolved" || state === "signed" ? "newest" : "score";
}

export interface Queue {
  read: UseQueryResult<DisputeQueue, ApiError>;
  offset: number;
  selected: string | undefined;
  step: (by: 1 | -1) => void;
  /** To the next dispute that is not being signed. */
  advance: (signing: string[]) => void;
  turnTo: (offset: number) => void;
}

export function useQueue(dataset: string): Queue {
  const [{ case: selected, state, environment, kind, search, ...rest }, change] = useFilters();
  const offset = Number(rest.offset) || 0;
  const filters = {
    state,
    environment,
    kind,
    search,
    order: orderOf({ ...rest, state }),
  } as Partial<QueueFilters>;
  const input = { dataset, ...filters, offset, limit: PAGE_SIZE };
  const read = useRead("GET /api/disputes", input, { keepsPrevious: true });
  const page = read.isPlaceholderData ? undefined : read.data;
  const ids = page?.items.map((item) => item.case) ?? [];
  const position = selected === undefined ? -1 : ids.indexOf(selected);

  const landing = useRef(0);
  function turnTo(to: number, landsOn = 0): void {
    landing.current = landsOn;
    change({ offset: Math.max(0, to) || undefined, case: undefined });
  }
  // The case goes into the address, so that it stays put when the ranking changes beneath it.
  useEffect(() => {
    if (page && ids.length === 0 && offset > 0) turnTo(Math.min(offset, page.total) - PAGE_SIZE);
    if (selected !== undefined || ids.length === 0) return;
    change({ case: ids.at(landing.current) });
    landing.current = 0;
  });

  const client = useQueryClient();
  const ahead = JSON.stringify(ids.slice(position + 1, position + 1 + PREFETCHED));
  useEffect(() => {
    for (const id of JSON.parse(ahead) as string[]) {
      const where = { dataset, case: id };
      const fetching = client.query({
        queryKey: ["GET /api/disputes/case", where],
        queryFn: () => call("GET /api/disputes/case", where),
        staleTime: Infinity,
      });
      // A failure is shown when the case is opened.
      fetching.catch(() => undefined);
    }
  }, [client, dataset, ahead]);

  return {
    read,
    offset,
    selected,
    turnTo,
    step(by) {
      const next = ids[position < 0 ? 0 : position + by];
      if (next !== undefined) change({ case: next });
      else if (page && by > 0 && offset + PAGE_SIZE < page.total) turnTo(offset + PAGE_SIZE);
      else if (page && by < 0 && offset > 0) turnTo(offset - PAGE_SIZE, -1);
    },
    advance(signing) {
      const others = [...ids.slice(position + 1), ...ids.slice(0, Math.max(0, position))];
      const next = others.find((id) => !signing.includes(id));
      if (next !== undefined) change({ case: next }, { replace: false });
    },
  };
}
