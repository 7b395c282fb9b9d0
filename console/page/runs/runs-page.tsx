import "./runs.css";
import type { ReactNode } from "react";
import { SPLIT_TITLES } from "../../../core/results/charts.ts";
import { useRead } from "../api.ts";
import { Card, Empty, links, Page, Pager, useFilters } from "../components/index.ts";
import { Graded, NoRuns } from "./no-runs.tsx";
import { RunFilters } from "./run-filters.tsx";
import { RunTable } from "./run-table.tsx";
import { useOffset } from "./use-offset.ts";
import { ProvisionalBadge, VERDICTS } from "./verdict.tsx";

const limit = 50;

/** The page loads no schema: zod tries `eval`, which the content security policy reports. */
function keyOf<Key extends string>(table: Record<Key, unknown>, text?: string): Key | undefined {
  return (Object.keys(table) as Key[]).find((key) => key === text);
}

export function RunsPage({ dataset }: { dataset: string }): ReactNode {
  const [{ environment, case: caseId, variant, verdict, by, value }] = useFilters();
  const [offset, setOffset] = useOffset("offset");
  const filter = {
    environment,
    case: caseId,
    variant,
    verdict: keyOf(VERDICTS, verdict),
    by: keyOf(SPLIT_TITLES, by),
    value,
  };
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
          {dataset} {read.data?.provisional && <ProvisionalBadge />}
        </>
      }
    >
      <Graded dataset={dataset} read={read}>
        {(list) =>
          list.variants.length === 0 ? (
            <NoRuns dataset={dataset} />
          ) : (
            <>
              <RunFilters filter={filter} list={list} />
              <Card flush>
                {list.items.length > 0 ? (
                  <RunTable key={list.items[0]?.id} dataset={dataset} runs={list.items} />
                ) : (
                  <Empty title="No run matches" icon="terminal">
                    <a href={links.runs(dataset)}>Clear the filters</a>
                  </Empty>
                )}
                <Pager total={list.total} offset={offset} limit={limit} onChange={setOffset} />
              </Card>
              {list.heldBackCases > 0 && (
                <small className="faint">
                  Held-back cases ({list.heldBackCases}) are listed only when asked for by their
                  whole id.
                </small>
              )}
            </>
          )
        }
      </Graded>
    </Page>
  );
}
