import type { ReactNode } from "react";
import { plural } from "../../../core/base/values.ts";
import { count } from "../../../core/results/charts.ts";
import type { OutputOf } from "../../../schemas/console/routes.ts";
import type { RunFilter } from "../../../schemas/console/runs.ts";
import { Empty, links, Notice, useFilters } from "../components/index.ts";

interface Props {
  filter: RunFilter;
  list: OutputOf<"GET /api/runs">;
}

/** How many runs fit, and what became of each that the list does not show. */
export function RunAccount({ filter, list }: Props): ReactNode {
  const [{ recorded }] = useFilters();
  const { total, heldBack, heldBackCases } = list;
  const all = total + heldBack.total;
  const isOutdated = /^\d+$/.test(recorded ?? "") && Number(recorded) !== all;
  const isSearch = Boolean(filter.case) && !list.stale.areAll;
  const notes = [
    heldBack.total > 0 &&
      `${count(total)} listed here, and ${count(heldBack.total)} on held-back cases, which count in the results but are not named.`,
    (heldBack.total > 0 || (heldBackCases > 0 && isSearch && total === 0)) &&
      "Type a held-back case's whole id to see its runs.",
    filter.by === "layer" && `Verdicts are by the ${filter.value ?? ""} layer's criteria alone.`,
    ...(total > 0 ? staleNotes(list) : []),
  ];
  return (
    <>
      {list.cautions.map((caution) => (
        <Notice key={caution} tone="warn">
          {caution}
        </Notice>
      ))}
      {isOutdated && (
        <Notice tone="warn">
          The audit counted {plural(Number(recorded), "run")} here. The runs on this machine, or the
          truth, have changed since.
        </Notice>
      )}
      <p className="run-account" role="status">
        <strong>{plural(all, "run")}.</strong>{" "}
        <span className="faint">{notes.filter(Boolean).join(" ")}</span>
      </p>
    </>
  );
}

export function NoneListed({
  dataset,
  list,
}: Pick<Props, "list"> & { dataset: string }): ReactNode {
  const stale = staleNotes(list);
  const isHidden = list.heldBack.total > 0;
  const isStale = list.stale.areAll;
  const title = isHidden
    ? "These runs are all held back"
    : isStale
      ? "The runs here are stale"
      : "No run matches";
  return (
    <Empty title={title} icon={isStale ? "clock" : "terminal"}>
      {stale.length > 0 && <p>{stale.join(" ")}</p>}
      {isStale && list.stale.dropped === 0 && (
        <p>
          Undo the change to have them count again, or make new runs in the{" "}
          <a href={links.pipeline(dataset)}>pipeline</a>.
        </p>
      )}
      <a href={links.runs(dataset)}>Clear the filters</a>
    </Empty>
  );
}

function staleNotes({ stale: { task, variant, dropped } }: Props["list"]): string[] {
  const causes: [number, string][] = [
    [task, "the task changed"],
    [variant, "the variant changed"],
    [dropped, "the case was dropped"],
  ];
  return causes
    .filter(([runs]) => runs > 0)
    .map(([runs, cause]) => `Left out: ${plural(runs, "stale run")}, made before ${cause}.`);
}
