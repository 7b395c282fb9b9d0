import type { ReactNode } from "react";
import type { RunRow } from "../../../schemas/console/runs.ts";
import { useRead } from "../api.ts";
import { Button, go, Icon, Kbd, links, useFilters, useHotkeys } from "../components/index.ts";
import { VERDICTS } from "./verdict.tsx";

interface Props {
  dataset: string;
  run: RunRow;
  beside: string | undefined;
}

/** Steps through the runs of one case, and sets one of them beside this. */
export function OtherRuns({ dataset, run, beside }: Props): ReactNode {
  const [, change] = useFilters();
  const runs = useRead("GET /api/runs", { dataset, case: run.case, limit: 200 }).data?.items ?? [];
  const stops = runs.filter(({ id }) => id !== beside);
  const at = stops.findIndex(({ id }) => id === run.id);
  const [previous, next] = [stops[at - 1], stops[at + 1]];
  const open = (other?: RunRow): void =>
    other && go(links.run(dataset, other.id, { beside }), { replace: true });
  useHotkeys({ j: () => open(next), k: () => open(previous) });
  if (runs.length < 2) return null;
  return (
    <>
      <select
        aria-label="Compare with"
        value={beside ?? ""}
        onChange={({ target }) => change({ beside: target.value })}
      >
        <option value="">{beside ? "Stop comparing" : "Compare with…"}</option>
        {runs
          .filter(({ id }) => id !== run.id)
          .map(({ id, variant, round, verdict }) => (
            <option key={id} value={id}>
              {variant}, round {round}: {VERDICTS[verdict].name.toLowerCase()}
            </option>
          ))}
      </select>
      <Button
        aria-label="Previous run of this case"
        disabled={!previous}
        onClick={() => open(previous)}
      >
        <Icon name="left" />
        <Kbd>k</Kbd>
      </Button>
      <Button aria-label="Next run of this case" disabled={!next} onClick={() => open(next)}>
        <Kbd>j</Kbd>
        <Icon name="right" />
      </Button>
    </>
  );
}
