import "./results.css";
import type { ReactNode } from "react";
import type { ResultsOverview } from "../../../schemas/console/results.ts";
import { useRead } from "../api.ts";
import { Badge, Hash, Page } from "../components/index.ts";
import { Graded, NoRuns } from "../runs/no-runs.tsx";
import { ProvisionalBadge } from "../runs/verdict.tsx";
import { Cost } from "./cost.tsx";
import { CostlyFailures } from "./costly-failures.tsx";
import { HeatMap } from "./heat-map.tsx";
import { Leaderboard } from "./leaderboard.tsx";
import { Unfinished } from "./unfinished.tsx";
import { Measures } from "./measures.tsx";
import { Provenance } from "./provenance.tsx";
import { Reliability } from "./reliability.tsx";
import { Splits } from "./splits.tsx";
import { Summary } from "./summary.tsx";

const SECTIONS = [
  Summary,
  CostlyFailures,
  Leaderboard,
  Unfinished,
  Measures,
  Reliability,
  Cost,
  Splits,
  HeatMap,
  Provenance,
];

export function ResultsPage({ dataset }: { dataset: string }): ReactNode {
  const read = useRead("GET /api/results", { dataset });
  return (
    <Page
      title="Results"
      subtitle={
        <>
          {dataset} {read.isSuccess && <Standing results={read.data} />}
        </>
      }
    >
      <Graded dataset={dataset} read={read}>
        {(results) =>
          results.variants.length === 0 ? (
            <NoRuns dataset={dataset} />
          ) : (
            SECTIONS.map((Section, at) => <Section key={at} dataset={dataset} results={results} />)
          )
        }
      </Graded>
    </Page>
  );
}

function Standing({
  results: { provisional, pin, hash, departure },
}: {
  results: ResultsOverview;
}): ReactNode {
  return (
    <>
      {provisional || !pin ? (
        <ProvisionalBadge departure={departure} />
      ) : (
        <Badge tone="good" icon="seal">
          Pinned version {pin.version}
        </Badge>
      )}
      <Hash value={hash} />
    </>
  );
}
