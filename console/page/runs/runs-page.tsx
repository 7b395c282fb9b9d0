import "./runs.css";
import type { ReactNode } from "react";
import { useRead } from "../api.ts";
import { Card, Page, Pager, useFilters } from "../components/index.ts";
import { Graded, NoRuns } from "./no-runs.tsx";
import { NoneListed, RunAccount } from "./run-account.tsx";
import { filterIn } from "./run-filter.ts";
import { RunFilters } from "./run-filters.tsx";
import { RunTable } from "./run-table.tsx";
import { useOffset } from "./use-offset.ts";
import { DepartureNotice, ProvisionalBadge } from "./verdict.tsx";

const limit = 50;

export function RunsPage({ dataset }: { dataset: string }): ReactNode {
  const [address] = useFilters();
  const [offset, setOffset] = useOffset("offset");
  const filter = filterIn(address);
  const read = useRead(
    "GET /api/runs",
    { dataset, ...filter, offset, limit },
    { keepsPrevious: true },
  );
  return (
    <Page
      title="Runs"
      subtitle={
        <>
          {dataset} {read.data?.provisional && <ProvisionalBadge departure={read.data.departure} />}
        </>
      }
    >
      <Graded dataset={dataset} read={read}>
        {(list) =>
          list.variants.length === 0 ? (
            <NoRuns dataset={dataset} />
          ) : (
            <>
              <DepartureNotice departure={list.departure} />
              <RunFilters filter={filter} list={list} />
              <RunAccount filter={filter} list={list} />
              <Card flush>
                {list.items.length > 0 ? (
                  <RunTable key={list.items[0]?.id} dataset={dataset} runs={list.items} />
                ) : (
                  <NoneListed dataset={dataset} list={list} />
                )}
                <Pager total={list.total} offset={offset} limit={limit} onChange={setOffset} />
              </Card>
            </>
          )
        }
      </Graded>
    </Page>
  );
}
